harness_add_stage(report
  SOURCES captions.c facet.c grid.c join.c keys.c labels.c merge.c metric.c output.c report.c
          sections.c select.c single.c speedup.c totals.c x_axis.c
          content/answer.c content/crossovers.c content/overview.c content/page.c content/params.c
          content/problems.c content/setup.c content/summary.c content/tables.c content/warnings.c
          format/csv.c format/digits.c format/document.c format/escape.c format/html.c
          format/latex.c format/markdown.c format/terminal.c
          plot/axes.c plot/bars.c plot/draw.c plot/legend.c plot/lines.c plot/script.c
  LINKS harness_input harness_results m)
