import subprocess
import sys

from tests.conftest import ROOT


def test_inspect_gives_the_hosts_share_without_importing_torch(tmp_path):
    (tmp_path / "t.csv").write_text("taxon,A,B\nHomo sapiens,9,1\nBlautia obeum,1,9\n")
    script = (
        "import atexit, sys; from taxalm.cli.main import main; "
        "atexit.register(lambda: print('torch' in sys.modules)); main()"
    )
    command = [sys.executable, "-c", script, "inspect", tmp_path / "t.csv"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "Host reads are 50.0% of a sample on average and 90.0% at most." in output
    assert output.endswith("False\n")
