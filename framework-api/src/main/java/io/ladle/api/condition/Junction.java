package io.ladle.api.condition;

import io.ladle.api.data.Batch;
import java.util.List;
import java.util.stream.Stream;

/** AND, which one false part decides, or OR, which one true part does. */
final class Junction implements Condition {
  private final Truth decisive;
  private final Condition[] parts;

  private Junction(Truth decisive, Condition[] parts) {
    this.decisive = decisive;
    this.parts = parts;
  }

  static Condition decidedBy(Truth decisive, List<Condition> parts) {
    return parts.size() == 1
        ? parts.get(0)
        : new Junction(decisive, parts.toArray(Condition[]::new));
  }

  @Override
  public Truth test(Batch batch, int row) {
    Truth outcome = decisive.not();
    for (Condition part : parts) {
      Truth truth = part.test(batch, row);
      if (truth == decisive) {
        return decisive;
      }
      outcome = truth == Truth.UNKNOWN ? truth : outcome;
    }
    return outcome;
  }

  @Override
  public boolean mayHoldWithin(Batch bounds) {
    return decisive == Truth.TRUE
        ? Stream.of(parts).anyMatch(part -> part.mayHoldWithin(bounds))
        : Stream.of(parts).allMatch(part -> part.mayHoldWithin(bounds));
  }
}
