harness_add_stage(report
  SOURCES labels.c facet.c join.c merge.c metric.c report.c output.c data.c grid.c totals.c
          content/crossovers.c content/summary.c content/missing.c content/page.c content/params.c
          content/problems.c content/setup.c content/overview.c content/tables.c
          format/digits.c format/document.c format/escape.c format/html.c format/latex.c
          format/markdown.c format/terminal.c
          plot/bars.c plot/draw.c plot/legend.c plot/lines.c plot/script.c
  LINKS harness_results m)
