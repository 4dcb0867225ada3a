"""The own brand's fix loop: rechecking a finding, drafting llms.txt, and the MCP server."""
