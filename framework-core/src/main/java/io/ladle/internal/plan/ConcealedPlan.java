package io.ladle.internal.plan;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Schema;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.internal.conceal.ColumnOrigins;
import io.ladle.internal.conceal.HiddenColumns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps the values of hidden columns out of what a source says of its splits and its position. */
final class ConcealedPlan {

  private ConcealedPlan() {}

  /** The plan as it may be shown. */
  static <P extends Record, S extends Record> SourcePlan<P, S> of(
      SourcePlan<P, S> plan, ColumnOrigins lineage, Optional<Move> move) {
    HiddenColumns hidden = lineage.atSource();
    List<Split<S>> splits =
        plan.splits().stream()
            .map(
                split ->
                    new Split<>(
                        split.data(),
                        hidden.hide(split.description()),
                        split.estimatedRows(),
                        split.together()))
            .toList();
    Explanation said = plan.explanation();
    Explanation shown =
        cursor(plan.schema(), move)
            .filter(hidden::contains)
            .findFirst()
            .map(
                column ->
                    said.withFact(
                        IncrementalSource.POSITION_FACT, column + ", whose values the job hides"))
            .orElse(said)
            .withWarnings(said.warnings().stream().map(hidden::hide).toList());
    return SourcePlan.of(plan.schema(), plan.shared(), splits, shown).withLease(plan.lease());
  }

  /** Refuses to keep a position with the target, if it is a value that the target must not hold. */
  static void checkPosition(Schema read, ColumnOrigins lineage, Optional<Move> move) {
    Optional<String> masked = cursor(read, move).filter(lineage::isMasked).findFirst();
    if (masked.isPresent()) {
      throw new InvalidJobException(
          "$.state",
          "\"%s\" is masked or hashed, but its raw value would be stored with the target, as the position; name a folder for positions in the job's \"state\", or use another column"
              .formatted(masked.get()));
    }
  }

  /** A name may have a comma of its own, so the list is searched, and not split. */
  private static Stream<String> cursor(Schema read, Optional<Move> move) {
    String listed = ", " + move.map(Move::to).map(Position::column).orElse("") + ", ";
    return read.names().stream().filter(name -> listed.contains(", " + name + ", "));
  }
}
