"""The namespaces that queries and exports declare."""

PREFIXES = {
    "": "https://kgbuild.example/term/",
    "id": "https://kgbuild.example/id/",
    "kg": "https://kgbuild.example/core#",
    "traffic": "https://kgbuild.example/traffic#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def expand(name: str) -> str:
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local
