"""An MCP server with one tool, for uvx to install and run."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "pinger", "version": "1.0"},
    },
    "tools/list": {"tools": [{"name": "ping", "description": "Answer.", "inputSchema": {"type": "object"}}]},
}


def main():
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request:
            continue
        reply = {"jsonrpc": "2.0", "id": request["id"]}
        if request["method"] in RESULTS:
            reply["result"] = RESULTS[request["method"]]
        else:
            reply["error"] = {"code": -32601, "message": "Method not found"}
        print(json.dumps(reply), flush=True)
