"""Changing a saved run as someone with a zip tool and an editor might."""

import json
import zipfile

import numpy as np


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_entries(path, entries):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


def with_index(entries, place, value):
    """`place` is the keys that lead to a value in run.json."""
    holder = index = json.loads(entries["run.json"])
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return entries | {"run.json": json.dumps(index)}


def with_number(entries, name, dtype, position, value):
    table = np.frombuffer(entries[name], dtype).copy()
    table[position] = min(value, np.iinfo(dtype).max) if table.dtype.kind == "i" else value
    return entries | {name: table.tobytes()}
