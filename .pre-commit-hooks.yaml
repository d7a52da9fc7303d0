- id: tilewright-check
  name: tilewright check
  description: Check Tiled and LDtk levels
  entry: hooks/check
  language: script
  # Deleting an image can break a level that is not part of the commit.
  pass_filenames: false
  always_run: true
