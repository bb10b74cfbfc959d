for rule_name, formats, names in wiring.figure_rules():

    rule:
        """Draw one figure, and write the numbers that it plots."""
        name:
            rule_name
        input:
            key=wiring.key("figure"),
            stores=wiring.stores("figure"),
            data=wiring.data("figure"),
        output:
            png=report(
                "results/figures/{name}.png",
                caption="../report/figure.rst",
                category=wiring.category,
                labels={"figure": "{name}"},
            ),
            pictures=[f"results/figures/{{name}}.{suffix}" for suffix in formats],
            csv="results/figures/{name}.csv",
            record="results/figures/{name}.json",
        log:
            "results/logs/figure-{name}.log",
        wildcard_constraints:
            name=names,
        localrule: True
        conda:
            wiring.environment
        params:
            caption=wiring.caption,
            note=wiring.note,
        shell:
            wiring.command
