import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).parents[2] / "scripts"


def script(name, *arguments):
    done = subprocess.run([sys.executable, SCRIPTS / name, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_kill_ctrl_c_full_disk_second_instance_and_damage_all_converge():
    assert script("stress.py", "--rounds", "2").count("2 of 2 rounds held") == 5


def test_ctrl_c_inside_a_destructor_still_ends_the_command_quietly():
    program = """if True:
        import sys, time
        from fqgview.cli import commands, main

        class Struck:
            def __del__(self):
                raise KeyboardInterrupt

        def command(_):
            Struck()
            while True:
                time.sleep(0.01)

        commands.COMMANDS["plugins"] = command
        sys.exit(main(["plugins"]))
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_closed_pipe_ends_the_export_quietly(program):
    with subprocess.Popen(
        [program, "export", "--demo"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_while_the_workers_start_leaves_none_waiting():
    script = """if True:
        import multiprocessing.process as process, signal
        from fqgview.library.index.pool import WorkerPool

        signal.signal(signal.SIGINT, signal.default_int_handler)
        start = process.BaseProcess.start
        process.BaseProcess.start = lambda self: start(self) or signal.raise_signal(signal.SIGINT)
        try:
            with WorkerPool(2) as pool:
                list(pool.map(sorted, [(0, [1])]))
        except KeyboardInterrupt:
            raise SystemExit(130)
    """
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 130
