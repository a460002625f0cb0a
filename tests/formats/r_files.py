"""Small R files, written without R."""

import struct


def r_value(kind, body=b"", slots=None):
    """R's XDR serialisation of a value of this type, with its attributes."""
    flags = kind | (1 << 9 if slots else 0) | (1 << 8 if "class" in (slots or {}) else 0)
    return struct.pack(">i", flags) + body + (r_pairs(slots) if slots else b"")


def r_text(text):
    return struct.pack(">ii", 9 | 8 << 12, len(text.encode())) + text.encode()


def r_pairs(pairs):
    cells = (struct.pack(">ii", 2 | 1 << 10, 1) + r_text(k) + v for k, v in pairs.items())
    return b"".join(cells) + struct.pack(">i", 254)


def r_vector(values, slots=None):
    kind, pack = {
        str: (16, r_text),
        bytes: (19, bytes),
        int: (13, struct.Struct(">i").pack),
        bool: (10, struct.Struct(">i").pack),
    }[type(values[0])]
    return r_value(kind, struct.pack(">i", len(values)) + b"".join(map(pack, values)), slots)


def r_matrix(frame, slots=None):
    names = r_vector([r_vector(list(frame.index)), r_vector(list(frame.columns))])
    shape = {"dim": r_vector(list(frame.shape)), "dimnames": names}
    return r_vector(frame.to_numpy().ravel("F").tolist(), shape | (slots or {}))


def r_file(path, value, magic=b""):
    path.write_bytes(magic + b"X\n" + struct.pack(">iii", 2, 0x40300, 0x20300) + value)
    return path


def r_raw(data):
    return r_value(24, struct.pack(">i", len(data)) + data)


def r_object(kind, **slots):
    return r_value(25, slots=slots | {"class": r_vector([kind])})


def r_list(members, slots=None):
    return r_vector(list(members.values()), {"names": r_vector(list(members))} | (slots or {}))


def r_columns(frame, slots=None):
    return r_list({name: r_vector(column.tolist()) for name, column in frame.items()}, slots)


def r_frame(frame):
    slots = {"row.names": r_vector(list(frame.index)), "class": r_vector(["data.frame"])}
    return r_columns(frame, slots)
