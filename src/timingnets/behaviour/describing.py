"""What a dataset turned out to hold, in words."""

from timingnets.behaviour.accounts import counted, what_was_left_out
from timingnets.behaviour.animals import Animals
from timingnets.behaviour.form import counts_text, part_name
from timingnets.behaviour.source import DataSource


def describe(source: DataSource, animals: Animals) -> str:
    files, attrs = counted(len(source.file), "files"), animals.summary.attrs
    lines = [f"Dataset {source.name}: {files}, {', '.join(sizes(source, animals))}."]
    for name in "group", "condition":
        if labels := animals.labels(name):
            lines.append(f"  {name.capitalize()}s: {', '.join(labels)}.")
    for key, heading in ("left_out", "Not used"), ("unusual", "Kept, but unusual"):
        if counts := attrs.get(key):
            lines.append(f"  {heading}: {counts_text(counts, 30)}.")
    parts = {part_name(*key): part for key, part in animals.split().items()}
    for name in filter(None, parts):
        lines.append(f"  In {name}: {', '.join(sizes(source, parts[name]))}.")
        if counts := attrs.get("left_out_by_condition", {}).get(name):
            lines.append(f"    Not used: {counts_text(counts, 30)}.")
    summaries = {name: part.summary for name, part in parts.items()}
    lines += [f"  {line}" for line in what_was_left_out(source, summaries, animals.summary)]
    return "\n".join(lines)


def sizes(source: DataSource, animals: Animals) -> list[str]:
    parts = [counted(animals.summary.sizes["subject"], source.subjects_are)]
    if (sequence := animals.sequence) is not None:
        sessions = len(sequence[["subject", "session"]].drop_duplicates())
        parts += [counted(sessions, "sessions"), counted(len(sequence), "trials")]
    if animals.trials is not None and "time_s" in animals.trials:
        parts.append(counted(int(animals.trials["time_s"].count()), "responses"))
    return parts
