"""Decode runs as the browser does, and send it requests as the browser does."""

import json
import secrets

import numpy as np

from tutorlib.viz.player.run_encoding import RunEncoder


def create_decoder(tables):
    """Return a function that resolves the references in a value from `tables`."""
    nodes = json.loads(tables["nodes"])

    def decode(value):
        if isinstance(value, list):
            return [decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "#" in value:
            return decode(nodes[value["#"]])
        if "$" in value:
            dtype, offset, size = tables["arrays"][value["$"]]
            assert offset % 8 == 0
            return np.frombuffer(tables["buffer"][offset : offset + size], dtype)
        return {name: decode(field) for name, field in value.items()}

    return decode


def round_trip_run(run):
    """Return `run` as the browser receives it."""
    encoder = RunEncoder()
    root = encoder.encode_run(run)
    return create_decoder(encoder.export_tables())(root)


def send_gesture(player, **message):
    request_id = secrets.token_hex()
    defaults = {"id": request_id, "gesture": request_id, "step": 0}
    player.widget.channel.handle_message(defaults | message)
    assert player.widget.channel.reply_to == request_id


def send_control(player, name, value=None):
    message = {"id": secrets.token_hex(), "control": name, "value": value}
    player.widget.channel.handle_message(message)


def get_sent_control(player, name):
    """Return the control `name` as it was last sent to the browser."""
    return next(c for c in player.widget.channel.controls if c["name"] == name)
