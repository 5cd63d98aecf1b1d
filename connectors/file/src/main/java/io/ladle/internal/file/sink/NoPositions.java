package io.ladle.internal.file.sink;

import io.ladle.api.InvalidJobException;
import io.ladle.api.position.Contents;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionStore;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * Stands for the positions of a target that has no place for any.
 *
 * @param file a single file that runs add to, which tells a state folder if it has lost their rows
 */
record NoPositions(Optional<FileTarget> file) implements PositionStore {

  private static final String ADVICE =
      "is missing. A single file or a pipe has no place for an incremental job's position, so name"
          + " a folder for it.";

  @Override
  public Map<String, Position> read() {
    throw new InvalidJobException("$.state", ADVICE);
  }

  @Override
  public void apply(Move move) {
    throw new InvalidJobException("$.state", ADVICE);
  }

  @Override
  public Optional<Contents> contents() throws IOException {
    return file.isEmpty() ? Optional.empty() : Optional.of(file.get().contents());
  }
}
