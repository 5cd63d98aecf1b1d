package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The part of the contract suite on paging and previews. */
abstract class PagingContract extends SplitContract {
  @Test
  protected void aPageHoldsJustItsRowsAndTheQuerysColumns() throws Exception {
    String table = table("k " + sqlType("INTEGER"), rows(10, i -> "0"));
    assertThat(page(table, 0, OptionalLong.of(3))).containsExactly(10L, 9L, 8L);
    assertThat(page(table, 3, OptionalLong.of(2))).containsExactly(7L, 6L);
    assertThat(page(table, 8, OptionalLong.of(5))).containsExactly(2L, 1L);
    assertThat(page(table, 7, OptionalLong.empty())).containsExactly(3L, 2L, 1L);
    assertThat(page(table, 0, OptionalLong.empty())).hasSize(10);
    assertThat(page(table, 0, OptionalLong.of(0))).isEmpty();
    assertThat(page(table, 4, OptionalLong.of(0))).isEmpty();
    assertThat(page(table, 10, OptionalLong.empty())).isEmpty();
  }

  private List<Long> page(String table, long offset, OptionalLong limit) throws SQLException {
    String label = dialect().syntax().quote("the id");
    String query = "SELECT id AS " + label + " FROM " + table + " ORDER BY id DESC";
    String page = dialect().paging().page(query, List.of(label), offset, limit);
    try (Statement statement = connection().createStatement();
        ResultSet result = statement.executeQuery(page)) {
      assertThat(result.getMetaData().getColumnCount()).isEqualTo(1);
    }
    return serverIds(page);
  }

  @Test
  protected void pagesOfAnUnorderedQueryShareNoRow() throws Exception {
    String table = table("k " + sqlType("INTEGER"), rows(1000, i -> "" + i % 3));
    String query = "SELECT id, k FROM " + table;
    Map<String, Object> paging = strategy("paging");
    assertThat(assertEachRowOnce(Map.of("query", query, "split", paging), 10))
        .hasSize(10)
        .containsOnly(100);
    assertThat(assertEachRowOnce(Map.of("query", query + " WHERE id < 4", "split", paging), 10))
        .containsExactly(1, 1, 1);
    assertEven(Map.of("query", query, "split", paging, "orderBy", "k"), 10);
  }

  @Test
  protected void pagesTellApartRowsThatDifferOnlyInLetterCaseOrAccent() throws Exception {
    List<String> texts =
        rows(10 * AWKWARD_TEXTS.size(), i -> AWKWARD_TEXTS.get(i % AWKWARD_TEXTS.size()));
    String table = table("k " + sqlType("VARCHAR(10)"), texts.stream().map(this::quoted).toList());
    Map<String, ?> keys =
        Map.of("query", "SELECT k FROM " + table, "orderBy", "k", "split", strategy("paging"));
    try (SourceRun run = plan(keys, 13)) {
      List<@Nullable String> read = new ArrayList<>();
      run.rows().forEach(read::addAll);
      assertThat(read).containsExactlyInAnyOrderElementsOf(texts);
      // Under a total order, copies of one value lie side by side.
      for (int row = 0; row < read.size(); row++) {
        assertThat(read.get(row)).isEqualTo(read.get(row / 10 * 10));
      }
    }
  }

  @Test
  protected void aPreviewAsksForJustTheFirstRows() throws Exception {
    String table = table("k " + sqlType("INTEGER"), rows(100, i -> "" + -i));
    Map<String, ?> keys = Map.of("table", table, "where", "id <= 50", "orderBy", "k");
    try (SourceRun run = SourceRun.preview(dialect(), login().keys(keys), 3)) {
      assertThat(ids(run.rows())).containsExactly(50L, 49L, 48L);
    }
  }
}
