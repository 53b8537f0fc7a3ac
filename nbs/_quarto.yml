project:
  type: website
  output-dir: _docs
  resources: [frames/**/*.webp]
  # nbdev runs Quarto in a copy of this folder, beside it.
  pre-render: python ../tools/quarto_hooks.py before
  post-render: python ../tools/quarto_hooks.py after

execute:
  enabled: false

format:
  html:
    theme: default
    css: styles.css
    include-after-body: sliders.html
    toc: true
    # MathML needs no script, so equations render offline.
    html-math-method: mathml
    code-overflow: wrap
    grid:
      body-width: 900px
      sidebar-width: 290px

website:
  title: bayes_topo_cl
  search: true
  page-navigation: true
  sidebar:
    style: docked
    collapse-level: 1
    # tools/quarto_hooks.py expands the patterns. A page stands where it first matches.
    contents:
      - text: Start here
        href: index.ipynb
      - section: Guides
        contents:
          - guides/nodes.ipynb
          - guides/flows.ipynb
          - guides/tracks.ipynb
          - guides/graphs.ipynb
          - guides/*.ipynb
      - reading.ipynb
      - section: I. Signals on graphs and complexes
        contents: ["0[1-7]_*.ipynb"]
      - section: II. Bayesian contrast on nodes
        contents: ["0[89]_*.ipynb", "1[0-2]_*.ipynb"]
      - section: III. Contrast on flows
        contents: ["1[3-5]_*.ipynb"]
      - section: IV. Contrast on whole graphs
        contents: ["1[6-8]_*.ipynb"]
      - section: V. The default recipes
        contents: ["19_*.ipynb", "2[0-4]_*.ipynb"]
      - section: VI. How far to believe it
        contents: ["2[5-9]_*.ipynb", "3[01]_*.ipynb"]
      - section: VII. More answers
        contents: ["3[2-8]_*.ipynb"]
      - section: VIII. The exact posterior
        contents: ["[3-9][0-9]_*.ipynb"]
      - section: Results
        contents:
          - results/nodes.ipynb
          - results/flows.ipynb
          - results/graphs.ipynb
          - results/*.ipynb
      - section: Reference
        contents:
          - reference/api.qmd
          - reference/commands.qmd
          - reference/notation.ipynb
          - reference/*.ipynb
          - reference/*.qmd
      - section: Estimators
        contents:
          - estimators/vgcl.ipynb
          - estimators/scl.ipynb
          - estimators/dgcl.ipynb
          - estimators/classifier.ipynb
          - estimators/labels.ipynb
          - estimators/learner.ipynb
          - estimators/*.ipynb
      - section: Internals
        contents: [internals/*.ipynb]
      - section: Toolkit
        contents:
          - toolkit/*.ipynb
          - section: Reading files
            contents: [toolkit/io/index.ipynb, toolkit/io/*.ipynb]
          - section: The command line
            contents: [toolkit/cli/main.ipynb, toolkit/cli/*.ipynb]
          - section: The report
            contents: [toolkit/report/explore.ipynb, toolkit/report/*.ipynb]
          - section: Generated and public data
            contents: [toolkit/sources/*.ipynb]
          - section: Baselines
            contents: [toolkit/baselines/*.ipynb]
          - section: Plots
            contents: [toolkit/plots/*.ipynb]
          - section: Experiments
            contents: [toolkit/reproduce/runs.ipynb, toolkit/reproduce/*.ipynb]
          - toolkit/**/*.ipynb
