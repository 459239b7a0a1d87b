import json

from sklearn.metrics import adjusted_rand_score

TABLE = "name,a,b,kind\n[red]p,1,1,x\nq\x1b[2J,2,2,x\nr,,1,x\ns,11,9,y\nt,12,8,y\n"


def test_the_five_cars_show_their_published_groups(run, examples):
    result = run("compare", examples / "cars.csv", "--c", 3, "--methods", "ifs-fcm,li-yu,kmeans")
    assert result.exit_code == 0
    assert "3 methods all give the same split" in result.stdout
    assert "A: {y1, y2, y3} {y4} {y5}" in result.stdout


def test_different_splits_are_compared(run):
    # The widest gap is before 20, but the least squared error cuts after 3.
    table = "price\n0\n1.5\n2\n3\n9\n10\n11\n12\n20\n"
    methods = ("--method", "kmeans", "--method", "equivalence")
    lines = run("compare", "-", "--c", 2, *methods, stdin=table).stdout.splitlines()
    assert "2 different splits" in lines[0]
    ari = f"{adjusted_rand_score([0] * 4 + [1] * 5, [0] * 8 + [1]):.2f}"
    assert [line.split() for line in lines[-2:]] == [["A", "1.00", ari], ["B", ari, "1.00"]]


def test_names_stay_text_and_skipped_methods_say_why(run):
    result = run("compare", "-", "--truth", "kind", "--methods", "fcm,gk", stdin=TABLE)
    assert result.exit_code == 0
    assert "[red]p" in result.stdout
    assert "\x1b" not in result.stdout
    assert "100.0%" in result.stdout
    assert "Skipped       gk: it cannot take blanks" in result.stdout


def test_json(run):
    options = ("--c", 2, "--truth", "kind", "--methods", "fcm,kmeans,gk", "--json")
    result = json.loads(run("compare", "-", *options, stdin=TABLE).stdout)
    fcm = result["methods"][0]
    assert (fcm["method"], fcm["sizes"], fcm["labels"]) == ("fcm", [3, 2], [0, 0, 0, 1, 1])
    assert fcm["agreement"] == {"fcm": 1, "kmeans": 1}
    assert fcm["truth"] == {"accuracy": 1, "ari": 1}
    assert [skipped["method"] for skipped in result["skipped"]] == ["gk"]


def test_a_bad_count_is_an_error_and_not_a_page_of_skips(run, examples):
    result = run("compare", examples / "cars.csv", "--c", 9)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "from 1 to 5" in result.stderr


def test_explain_adds_the_iterations_and_indices(run, examples):
    shown = run("compare", examples / "cars.csv", "--c", 3, "--methods", "fcm", "--explain").stdout
    assert shown.splitlines()[1].split()[3:] == ["m", "Iterations", "MPC", "XB", "DB", "Silhouette"]
