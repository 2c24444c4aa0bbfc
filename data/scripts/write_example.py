"""Write lesson 18's example: the simulated members, as a European spreadsheet would export them.

python data/scripts/write_example.py
"""

from utils.data import load
from utils.paths import DATA

if __name__ == "__main__":
    members = load("members").convert_dtypes()
    rows = members.to_csv(
        sep=";", decimal=",", na_rep="n/a", date_format="%d/%m/%Y", index=False, lineterminator="\n"
    )
    text = f"City bikes: members last year (simulated)\n\n{rows}"
    (DATA / "examples" / "members.csv").write_text(text, encoding="utf-8", newline="\n")
