package io.ladle.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.connector.Explanation;
import io.ladle.api.data.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SplitAssignerTest {
  private static final long MB = 1 << 20;
  private static final Parallelism FOUR = new Parallelism(true, 4, 8 * MB, 4);

  private static TablePlan table(long bytes, int splits, boolean together) {
    PlannedPart part = new PlannedPart("", "", Map.of(), "");
    Explanation none = new Explanation("", Map.of(), "", List.of());
    List<TablePlan.PlannedSplit> planned =
        IntStream.range(0, splits)
            .mapToObj(n -> new TablePlan.PlannedSplit("split " + n, "", 10, together))
            .toList();
    return new TablePlan(
        "",
        new TablePlan.Reading(part, Schema.of(), List.of()),
        TablePlan.Writing.plain(part, Schema.of()),
        splits,
        new TablePlan.Rules(null, Set.of(), 0),
        new TablePlan.Outline("", none, planned, none, true, null, bytes));
  }

  private static List<List<Integer>> tablesByTask(OptionalInt tasks, TablePlan... tables) {
    return SplitAssigner.assign(List.of(tables), tasks, FOUR).stream()
        .map(share -> share.pieces().stream().map(JobPlan.Piece::table).toList())
        .toList();
  }

  @Test
  void largeTablesStartFirstAndSmallOnesShareATask() {
    assertThat(
            tablesByTask(
                OptionalInt.empty(),
                table(10, 1, false),
                table(99 * MB, 2, false),
                table(20, 1, false),
                table(-1, 1, false)))
        .containsExactly(List.of(1), List.of(1), List.of(3), List.of(2, 0));
  }

  @Test
  void splitsThatGoTogetherGetOneTaskWhateverTheirTablesSizes() {
    List<TablePlan> tables =
        List.of(
            table(1, 1, true),
            table(72 * MB, 2, true),
            table(-1, 1, true),
            table(40 * MB, 2, false),
            table(1, 1, false));

    assertThat(tablesByTask(OptionalInt.of(8), tables.toArray(TablePlan[]::new)))
        .containsExactly(List.of(1, 1, 0, 2), List.of(3), List.of(3), List.of(4));
    assertThat(SplitAssigner.assign(tables, OptionalInt.of(8), FOUR).get(0).estimatedRows())
        .isEqualTo(40);
  }

  @Test
  void smallTablesArePackedEvenly() {
    assertThat(
            tablesByTask(
                OptionalInt.of(2),
                table(MB, 1, false),
                table(2 * MB, 1, false),
                table(3 * MB, 1, false),
                table(4 * MB, 1, false)))
        .containsExactlyInAnyOrder(List.of(3, 0), List.of(2, 1));
  }

  @Test
  void everySplitGoesToOneTaskAndThoseThatBelongTogetherToTheSame() {
    Random random = new Random(7);
    for (int round = 0; round < 200; round++) {
      List<TablePlan> tables = new ArrayList<>();
      List<JobPlan.Piece> all = new ArrayList<>();
      for (int count = 1 + random.nextInt(12); tables.size() < count; ) {
        int splits = random.nextInt(3);
        for (int task = 0; task < splits; task++) {
          all.add(new JobPlan.Piece(tables.size(), task, "split " + task));
        }
        tables.add(table(random.nextLong(-MB, 12 * MB), splits, random.nextInt(4) == 0));
      }

      List<JobPlan.Share> maps =
          SplitAssigner.assign(
              tables, round % 2 == 0 ? OptionalInt.empty() : OptionalInt.of(3), FOUR);

      assertThat(maps.stream().flatMap(map -> map.pieces().stream()))
          .containsExactlyInAnyOrderElementsOf(all);
      assertThat(maps)
          .noneMatch(map -> map.pieces().isEmpty())
          .filteredOn(
              map ->
                  map.pieces().stream()
                      .anyMatch(piece -> tables.get(piece.table()).splits().get(0).together()))
          .hasSizeLessThan(2);
    }
  }
}
