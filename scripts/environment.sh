# Sets up a checkout: .venv, and on Debian or Ubuntu the system packages that Qt needs.
# ./run, ./test and .ci/run source this file, with $root set to the checkout.

venv=$root/.venv

qt_packages="libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libwayland-client0 libwayland-cursor0
libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0
fonts-dejavu-core"

say() {
    echo "fqgview set-up: $*" >&2
}

# Installs those of the named packages that are missing. Does nothing on systems without apt.
install_system_packages() {
    command -v apt-get >/dev/null || return 0
    present=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed')
    missing=
    for package in "$@"; do
        case $present in *" $package "* | *" $package,"*) ;; *) missing="$missing $package" ;; esac
    done
    [ -n "$missing" ] || return 0
    if [ "$(id -u)" = 0 ]; then as_root=; else as_root=sudo; fi
    say "installing system packages with ${as_root:+sudo }apt-get:$missing"
    {
        # One unreachable third-party source fails the update, but not the install.
        $as_root apt-get update -qq || true
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
    } </dev/null >&2 || say "that failed; as root, run: apt-get install$missing"
}

find_python() {
    for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python3.14 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    say "Python 3.11 or newer is needed; install it, or name it in \$PYTHON"
    return 1
}

create_venv() {
    python=$(find_python)
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        install_system_packages "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    say "creating $venv"
    "$python" -m venv --clear "$venv" >&2
    echo "$root" >"$venv/checkout"
}

# The argument names the extras to install, as in "[dev]". Quick when all is in place.
set_up() {
    install_system_packages $qt_packages
    # A virtual environment breaks when it is moved, or when its Python is removed.
    if [ ! -x "$venv/bin/python" ] || [ "$(cat "$venv/checkout" 2>/dev/null)" != "$root" ]; then
        create_venv
    fi
    wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)
    if [ "$(cat "$venv/installed$1" 2>/dev/null)" != "$wanted" ]; then
        say "installing fqgview$1 and its Python packages into $venv"
        (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --constraint constraints.txt --editable ".$1") </dev/null >&2
        echo "$wanted" >"$venv/installed$1"
    fi
}
