package io.ladle.internal.file.sink;

/** What a sink's path stands for. */
public enum TargetKind {
  FOLDER,
  FILE,
  PIPE
}
