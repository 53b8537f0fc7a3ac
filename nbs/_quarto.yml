project:
  type: website
  output-dir: _docs

execute:
  enabled: false

format:
  html:
    theme: default
    toc: true
    # MathML needs no script, so equations render offline.
    html-math-method: mathml
    code-overflow: wrap
    grid:
      body-width: 900px

website:
  title: bayes_topo_cl
  search: true
  page-navigation: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - text: Start here
        href: index.ipynb
      - section: Guides
        contents: guides/*
      - section: The book
        contents:
          - auto: "[0-9]*.ipynb"
      - section: Results
        contents: results/*
      - section: Estimators
        contents: estimators/*.ipynb
      - section: Toolkit
        contents: toolkit/**
