if wiring.may_wait:

    checkpoint awaited_data:
        """Wait for a fit's values, or for data files that an importing workflow makes."""
        input:
            wiring.awaited,
        output:
            touch("results/.keys/data/{name}"),
        localrule: True

    wiring.wait_at(checkpoints.awaited_data)
