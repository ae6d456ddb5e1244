format: 1
task_id: writer-title
software: LibreOffice Writer
query: Make the report's title bold and centred.
setup: Open a fresh copy of the report in Writer, maximised.
task_file: documents/report.fodt
milestones:
  - milestone: Format the title
    subtasks:
      - subtask: Select the title
        steps:
          - step: Drag across "Quarterly report" to select it
            id: select-title
      - subtask: Make it stand out
        steps:
          - step: Click Bold on the toolbar
            id: bold
          - step: Centre the paragraph with Ctrl+E
            id: centre
frozen:
  by: criticgui
  at: '2026-12-25T10:31:13Z'
  sha256: '75724154c5e86e36ced16f8ae55c7c98913bdc6c6365287efad8b26d2dd4860e'
  revision: 1
