title: debench
author: the debench contributors
copyright: ""
only_build_toc_files: true
bibtex_bibfiles: [references.bib]
execute:
  execute_notebooks: "off" # papermill has run them
parse:
  # No linkify and no substitutions: names from a user's files must stay text.
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]
sphinx:
  config:
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    # jupyter-book's own list, less those for live code, which calls outside servers, and those that go unused.
    extensions: [myst_nb, jupyter_book, sphinx_comments, sphinx_copybutton, sphinx_external_toc, sphinx_book_theme, sphinxcontrib.bibtex]
    html_context: {default_mode: auto}
    html_copy_source: false
    html_extra_path: [_extra]
    html_show_copyright: false
    html_use_index: false
    mathjax_path: tex-svg-full.js
    myst_all_links_external: true # pages link to each other's .html files
    myst_heading_anchors: 3
    nb_code_prompt_hide: Hide code
    nb_code_prompt_show: Show code
    nb_merge_streams: true
    nb_render_markdown_format: myst
    smartquotes: false
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: [] # or there are two search bars
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: []
