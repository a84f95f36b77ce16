"""One table, saved in many ways."""

import pandas as pd
import pytest

from genlab.tables import read

CLEAN = "town,size,price\nKöln,1.5,1200\nParis,2.25,950\nKöln,3.5,3100\nRome,4.75,2500\n"
HEAD, BODY = CLEAN.split("\n", 1)
TABLE = {
    "town": ["Köln", "Paris", "Köln", "Rome"],
    "size": [1.5, 2.25, 3.5, 4.75],
    "price": [1200, 950, 3100, 2500],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def lines(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


# The text, and words that the notes must hold.
SAME = {
    "clean": (CLEAN, ""),
    "windows": (CLEAN.replace("\n", "\r\n"), ""),
    "old mac": (CLEAN.replace("\n", "\r"), ""),
    "no last line end": (CLEAN.strip(), ""),
    "byte order mark": ("\ufeff" + CLEAN, ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "bars": (CLEAN.replace(",", "|"), ""),
    "decimal commas": (EUROPEAN, "decimal comma"),
    "thousands points": (EUROPEAN.replace("1200", "1.200"), "thousands"),
    "commas in titles": (f"Sales, all\n{EUROPEAN}Source: us, them\n", "below the table (1)"),
    "quoted": (lines(lambda line: '"' + line.replace(",", '","') + '"'), ""),
    "spaces after": (CLEAN.replace(",", ", "), ""),
    "spaces around": (CLEAN.replace(",", " , "), "Stripped"),
    "padded quotes": (CLEAN.replace("Paris", ' "Paris"'), ""),
    "sep line": ("sep=;\n" + EUROPEAN, "sep="),
    "title": ("Sales in 2024\n\n" + CLEAN, "above the table (2)"),
    "padded title": ("Sales,,\n,,\n" + CLEAN, "above the table (2)"),
    "comments": ("# a, b, c\n# made by x\n" + CLEAN, "above the table (2)"),
    "long preamble": ("# remark\n" * 200 + CLEAN, "above the table (200)"),
    "details": ("Exported:,2024-01-05\nBy:,us\n" + CLEAN, "above the table (2)"),
    "details apart": ("Site,North\nYear,2024\n\n" + CLEAN, "above the table (3)"),
    "groups": ("Where,Measures,\n" + CLEAN, "above the table (1)"),
    "units": (f"{HEAD}\n,m2,EUR\n{BODY}", "units or descriptions"),
    "Qualtrics": (
        f"{HEAD}\nWhere?,How large?,How dear?\n"
        + ",".join(f'"{{""ImportId"":""QID{j}""}}"' for j in range(3))
        + f"\n{BODY}",
        "under the names (2)",
    ),
    "column types": (f"{HEAD}\ndiscrete,continuous,continuous\nmeta,,class\n{BODY}", "names (2)"),
    "short column types": (f"{HEAD}\nd,c,c\nclass,,\n{BODY}", "names (2)"),
    "dashes": (f"{HEAD}\n-,,-\n{BODY}", "units or descriptions"),
    "empty rows": (CLEAN.replace("950\n", "950\n\n,,\n  \n"), "empty rows (3)"),
    "gap below names": (f"{HEAD}\n\n{BODY}", "empty rows (1)"),
    "empty columns": (lines(lambda line: f",{line},"), "without a name (2)"),
    "rows end in a comma": (HEAD + "\n" + BODY.replace("\n", ",\n"), "without a name (1)"),
    "repeated header": (CLEAN.replace("950\n", f"950\n{HEAD}\n"), "header (1)"),
    "total": (CLEAN + "Total,12,7750\n", "totals (1)"),
    "total and mean": (CLEAN + "Sum,12,7750\nAverage,3,1937.5\n", "totals (2)"),
    "unlabelled total": (CLEAN + ",12,7750\n", "totals (1)"),
    "subtotals": (
        CLEAN.replace("950\n", "950\nSubtotal,3.75,2150\n") + "Subtotal,8.25,5600\nTotal,12,7750\n",
        "totals (3)",
    ),
    "footer": (CLEAN + "\nAll prices before tax\nAsk us\n", "below the table (2)"),
    "total and source": (CLEAN + "Total,,7750\nSource: survey,,\n", "totals (1)"),
    "fence": (f"```csv\n{CLEAN}```\n", "below the table (1)"),
    "markdown": (
        lines(lambda line: f"| {line.replace(',', ' | ')} |").replace("\n", "\n|---|--:|---|\n", 1),
        "without a name (2)",
    ),
    "R row numbers": (
        HEAD + "".join(f'\n"{i}",{row}' for i, row in enumerate(BODY.split(), 1)),
        "numbers the rows",
    ),
    "pandas index": (pd.DataFrame(TABLE).to_csv(), "numbers the rows"),
    "printed": (pd.DataFrame(TABLE).to_string(), "numbers the rows"),
    "single spaces": (CLEAN.replace(",", " "), ""),
    "spaces and decimal commas": (EUROPEAN.replace(";", " "), "decimal comma"),
    "aligned": (lines(lambda line: "{:8}{:>6}{:>8}".format(*line.split(","))), ""),
    "aligned title": ("Sales in 2024\n" + pd.DataFrame(TABLE).to_string(index=False), "above"),
    "uneven tabs": (CLEAN.replace(",", "\t").replace("Rome", "Rome\t"), ""),
}


@pytest.mark.parametrize("way", SAME)
def test_reads_as_the_clean_file_and_says_what_it_did(pasted, way):
    text, said = SAME[way]
    reading = pasted(text)
    assert reading.frame.to_dict("list") == TABLE
    assert said in " ".join(reading.notes) if said else not reading.notes


DIFFERENT = {
    "one column": ("x\n1\nNA\n3\n", {"x": [1, None, 3]}),
    "one column of decimal commas": ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
    "one column with units": ("net weight\n5 kg\n6 kg\n", {"net weight": [5, 6]}),
    "one column of words": ("who\nAnn Lee\nRay, Bo\nCy\n", {"who": ["Ann Lee", "Ray, Bo", "Cy"]}),
    "one column, no name": ("1.5\n2.5\n", {"column 1": [1.5, 2.5]}),
    "one row": ("a,b\n1,x\n", {"a": [1], "b": ["x"]}),
    "no header": ("1,a\n2,b\n4,a\n", {"column 1": [1, 2, 4], "column 2": ["a", "b", "a"]}),
    "no header, only labels": ("p,x\ne,x\np,y\n", {"column 1": [*"pep"], "column 2": [*"xxy"]}),
    "no header, gaps first": (
        "1,,\n2,3,4\n5,7,6\n",
        {"column 1": [1, 2, 5], "column 2": [None, 3, 7], "column 3": [None, 4, 6]},
    ),
    "only labels": ("a,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}),
    "years as names": (
        "land,2019,2020\nA,5,6\nB,7,9\n",
        {"land": ["A", "B"], "2019": [5, 7], "2020": [6, 9]},
    ),
    "years as names, twice": (
        "land,2019,2020\n" + "A,5,6\n" * 101 + "land,2019,2020\nA,5,6\n",
        {"land": ["A"] * 102, "2019": [5] * 102, "2020": [6] * 102},
    ),
    "places as names": (
        "0,1,2\n0.5,1.5,7\n2.5,0.1,3\n0,1,2\n",
        {"0": [0.5, 2.5, 0], "1": [1.5, 0.1, 1], "2": [7, 3, 2]},
    ),
    "hours as names": ("k,24h,48h\na,1,2\nb,3,5\n", {"k": [*"ab"], "24h": [1, 3], "48h": [2, 5]}),
    "hash as a name": ("#,x\n1,5\n2,7\n", {"#": [1, 2], "x": [5, 7]}),
    "two header rows": (
        "k,Left,,Right,\n,lo,hi,lo,hi\na,1,2,3,4\nb,5,6,7,8\n",
        {
            "k": [*"ab"],
            "Left lo": [1, 5],
            "Left hi": [2, 6],
            "Right lo": [3, 7],
            "Right hi": [4, 8],
        },
    ),
    "groups above repeated names": (
        ",A,,B,\nk,lo,hi,lo,hi\na,1,2,3,4\nb,5,6,7,8\n",
        {"k": [*"ab"], "A lo": [1, 5], "A hi": [2, 6], "B lo": [3, 7], "B hi": [4, 8]},
    ),
    "repeated and empty names": (
        "a,a,,a (2)\n1,2,3,4\n5,6,7,8\n",
        {"a": [1, 5], "a (3)": [2, 6], "column 3": [3, 7], "a (2)": [4, 8]},
    ),
    "odd names": (
        '<b>x</b>,=1+1,"say ""$5""","a\nb"\n1,2,3,4\n',
        {"<b>x</b>": [1], "=1+1": [2], 'say "$5"': [3], "a\nb": [4]},
    ),
    "R row names": (
        "x\ty\nFiat\t1\t2\nVolvo\t3\t5\n",
        {"row name": ["Fiat", "Volvo"], "x": [1, 3], "y": [2, 5]},
    ),
    "line breaks": ('a,b\n"x;\ny, z",1\nw,2\n', {"a": ["x;\ny, z", "w"], "b": [1, 2]}),
    "lists in cells": ("a,b\n1,x;y;z\n2,u;v;w\n", {"a": [1, 2], "b": ["x;y;z", "u;v;w"]}),
    "inches": ('a,b\n5" nail,1\nbolt,2\n', {"a": ['5" nail', "bolt"], "b": [1, 2]}),
    "backslashes": ('a,b\n1,"x \\"y\\", z"\n2,w\n', {"a": [1, 2], "b": ['x "y", z', "w"]}),
    "short rows": (
        "a,b,c\n1,2\n3,4,5\n6\n",
        {"a": [1, 3, 6], "b": [2, 4, None], "c": [None, 5, None]},
    ),
    "named empty column": ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [None, None]}),
    "a row of NA": ("a,b\nNA,NA\n1,2\n3,4\n", {"a": [None, 1, 3], "b": [None, 2, 4]}),
    "infinities": ("a,b\n0.5,1\ninf,2\n-1e999,4\n", {"a": [0.5, None, None], "b": [1, 2, 4]}),
    "a word in the first row": (
        "who,n\nAnn,absent\nBo,3\nCy,4\nDi,6\n",
        {"who": ["Ann", "Bo", "Cy", "Di"], "n": [None, 3, 4, 6]},
    ),
    "a firm called Total": (
        "firm,n\nShell,5\nBP,7\nEni,2\nTotal,6\n",
        {"firm": ["Shell", "BP", "Eni", "Total"], "n": [5, 7, 2, 6]},
    ),
    "a last row with only a name": (
        "who,n,m\nAnn,1,2\nBo,3,4\nCy,,\n",
        {"who": ["Ann", "Bo", "Cy"], "n": [1, 3, None], "m": [2, 4, None]},
    ),
    "a word in the last row": ("x\n1\n2\n5\nlost\n", {"x": [1, 2, 5, None]}),
    "a rating of average": (
        "who,q,n\nA,good,4\nB,bad,7\nC,good,1\nD,average,4\n",
        {"who": [*"ABCD"], "q": ["good", "bad", "good", "average"], "n": [4, 7, 1, 4]},
    ),
    "total in a remark": (
        "n,q\n1,ok\n2,fine\n3,Total mess\n",
        {"n": [1, 2, 3], "q": ["ok", "fine", "Total mess"]},
    ),
    "totals by year": (
        "year,k,n\n2020,a,1\n2020,b,2\n2020,Total,3\n2021,a,4\n2021,b,5\n2021,Total,9\n",
        {"year": [2020, 2020, 2021, 2021], "k": [*"abab"], "n": [1, 2, 4, 5]},
    ),
    "house numbers": (
        "home town,n\n" + "Elm Way 12,3\n" * 9,
        {"home town": ["Elm Way 12"] * 9, "n": [3] * 9},
    ),
    "numpy's header": ("# x y\n1.5 2\n2.5 3\n", {"x": [1.5, 2.5], "y": [2, 3]}),
    "aligned phrases": (
        "home town   net pay\nNew York    12\nRome        7\n",
        {"home town": ["New York", "Rome"], "net pay": [12, 7]},
    ),
}


@pytest.mark.parametrize("case", DIFFERENT)
def test_other_tables(pasted, case):
    text, expected = DIFFERENT[case]
    frame = pasted(text).frame
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == expected


def test_keywords_override_the_guesses(pasted):
    assert pasted(CLEAN, header=None).frame.shape == (5, 3)
    assert list(pasted("1,7\n3,4\n5,6\n", header=1).frame) == ["1", "7"]
    assert list(pasted(CLEAN, header=2).frame) == ["Köln", "1.5", "1200"]
    assert pasted(CLEAN.replace(",", ":"), separator=":").frame.to_dict("list") == TABLE
    russian = read("город,n\nОмск,1\n".encode("cp1251"), encoding="cp1251")
    assert russian.frame["город"].tolist() == ["Омск"]


def test_the_options_used_are_reported():
    reading = read(("Title\n" + EUROPEAN).encode("utf-16"))
    used = (reading.format, reading.encoding, reading.separator, reading.decimal, reading.header)
    assert used == ("text", "utf-16", ";", ",", 2)


@pytest.mark.parametrize(
    "text",
    [
        '"a,b"\n"1,x"\n"2,y"\n"3,x"\n',
        "a,b;;\n1,x;;\n2,y;;\n3,x;;\n",
        "a，b\n1，x\n2，y\n3，x\n",
        "\ufeffa,b\n1,x\n\ufeffa,b\n2,y\n3,x\n",
        " a | b \n---+---\n 1 | x\n 2 | y\n 3 | x\n(3 rows)\n",
        "+---+---+\n| a | b |\n+---+---+\n| 1 | x |\n| 2 | y |\n| 3 | x |\n+---+---+\n",
    ],
)
def test_files_saved_twice_joined_or_copied_from_a_database(pasted, text):
    assert pasted(text).frame.to_dict("list") == {"a": [1, 2, 3], "b": ["x", "y", "x"]}
