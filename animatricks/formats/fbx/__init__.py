"""FBX: binary and text files are read through ufbx, and binary 7.4 is written here."""

MAGIC = b"Kaydara FBX Binary  \0\x1a\0"


def is_fbx(data: bytes) -> bool:
    return data.startswith(MAGIC[:11]) or b"; FBX " in data[:64] or b"FBXHeaderExtension:" in data[:4096]
