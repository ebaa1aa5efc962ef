"""The main window: menus, actions, dialogs and moving between its parts."""
