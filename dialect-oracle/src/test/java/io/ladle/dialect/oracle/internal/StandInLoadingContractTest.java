package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Dialect;
import io.ladle.testkit.LoadingContract;
import io.ladle.testkit.Login;
import io.ladle.testkit.TypeCase;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class StandInLoadingContractTest extends LoadingContract {
  @Override
  protected Dialect dialect() {
    return StandIn.dialect();
  }

  @Override
  protected Login createDatabase() {
    return StandIn.database();
  }

  @Override
  protected List<TypeCase> typeCases() {
    return OracleTypeCases.all().stream()
        .filter(type -> !type.sqlType().startsWith("LONG"))
        .toList();
  }
}
