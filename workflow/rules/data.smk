if wiring.is_module:

    checkpoint awaited_data:
        """Wait for the data files that the importing workflow's own rules make."""
        input:
            wiring.awaited,
        output:
            touch("results/.keys/data/{name}"),
        localrule: True

    wiring.wait_at(checkpoints.awaited_data)
