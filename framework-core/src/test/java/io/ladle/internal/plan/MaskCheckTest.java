package io.ladle.internal.plan;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

final class MaskCheckTest {

  private static final Schema READ =
      Schema.of(new Column("id", DataType.INT32), new Column("email", DataType.STRING));

  private final JobScope scope =
      new JobScope(
          new Engine(new Configuration(), Extensions.of()).setting(Map.of()),
          new JobSecrets(Map.of(), Map.of()),
          new Cancellation(),
          new PlainJson());

  private static PlannedPart step(String type, Object columns) {
    return new PlannedPart("$." + type, type, Map.of("columns", columns), "");
  }

  @Test
  void aMaskCountsUnderAnotherNameAndBesideColumnsThatTheTableLacks() {
    for (List<PlannedPart> ofJob :
        List.of(
            List.of(step("mask", "email")),
            List.of(step("mask", List.of("phone", "email"))),
            List.of(step("rename", Map.of("email", "to")), step("mask", "to")),
            List.of(step("rename", Map.of("email", "to", "phone", "tel")), step("mask", "to")),
            List.of(step("select", List.of("id", "phone", "email")), step("mask", "email")))) {
      assertThatThrownBy(() -> MaskCheck.require(ofJob, List.of(), READ, scope))
          .isInstanceOf(InvalidJobException.class)
          .hasMessageStartingWith("$.mask: hides \"email\"");
      assertThatCode(() -> MaskCheck.require(ofJob, List.of(step("drop", "email")), READ, scope))
          .doesNotThrowAnyException();
    }
  }

  @Test
  void aMaskOfOtherTablesColumnsAsksForNothing() {
    List<PlannedPart> ofJob = List.of(step("mask", List.of("phone", "fax")));

    assertThatCode(() -> MaskCheck.require(ofJob, List.of(), READ, scope))
        .doesNotThrowAnyException();
  }
}
