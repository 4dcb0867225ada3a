"""What the tests share: invented sites, a loopback server, and boards in real git repositories."""
