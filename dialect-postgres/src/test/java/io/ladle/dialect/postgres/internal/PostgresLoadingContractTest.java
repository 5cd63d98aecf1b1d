package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Dialect;
import io.ladle.testkit.LoadingContract;
import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import io.ladle.testkit.TypeCase;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class PostgresLoadingContractTest extends LoadingContract {
  @Override
  protected Dialect dialect() {
    return new PostgresDialect();
  }

  @Override
  protected Login createDatabase() {
    return Login.of(TestDatabase.postgres());
  }

  @Override
  protected String identityColumn() {
    return "INT GENERATED ALWAYS AS IDENTITY";
  }

  @Override
  protected String generatedColumn(String expression) {
    return super.generatedColumn(expression) + " STORED";
  }

  @Override
  protected List<TypeCase> typeCases() {
    return new PostgresReadingTest().typeCases();
  }
}
