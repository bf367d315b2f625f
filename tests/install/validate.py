"""validate.py SCHEMA FOLDER: the examples fit the schema, and mistakes do not."""
import json
import pathlib
import re
import sys

import jsonschema
import yaml

GOOD = [
    "cluster: {shards: 4, service: 2ms}",
    "cluster: {service: {p50: 1ms, p99.9: 9ms}}",
    "cluster: {service: {type: Exponential, mean: 1ms}}",
    "cluster:",
    "compare: {mine: {cluster.shards: 8}}",
]
BAD = [
    "clutser: {}",
    "cluster: {shrads: 4}",
    "cluster: {shards: [4]}",
    "cluster: 4",
    "cluster: {service: {p50: 1ms, q99: 9ms}}",
    "cluster: {service: {type: exponentail}}",
    "cluster: {service: {type: exponential, p50: 1ms}}",
    "events: [{att: 1s}]",
]


class Loader(yaml.SafeLoader):
    """Editors read YAML 1.2, in which on, no and dates are text."""

    yaml_implicit_resolvers = {
        first: [rule for rule in rules if not rule[0].endswith((":bool", ":timestamp"))]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("^(true|false)$"), "tf")


def without_repeats(pairs):
    assert len(dict(pairs)) == len(pairs), f"a key is repeated in {[key for key, _ in pairs]}"
    return dict(pairs)


schema = json.loads(pathlib.Path(sys.argv[1]).read_bytes(), object_pairs_hook=without_repeats)
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)


def fault_in(text):
    tree = json.loads(json.dumps(yaml.load(text, Loader)))  # makes every key a string
    return jsonschema.exceptions.best_match(validator.iter_errors(tree))


examples = sorted(pathlib.Path(sys.argv[2]).rglob("*.yaml"))
assert examples
good = {path.name: path.read_bytes() for path in examples} | {text: text for text in GOOD}
faults = [f"{name}: {fault.message}" for name, text in good.items() if (fault := fault_in(text))]
faults += [f"accepted {text}" for text in BAD if not fault_in(text)]
sys.exit("\n".join(faults) or None)
