package io.ladle.dialect.mysql.internal;

import io.ladle.api.dialect.Dialect;
import io.ladle.testkit.LoadingContract;
import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import io.ladle.testkit.TypeCase;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MySqlLoadingContractTest extends LoadingContract {
  @Override
  protected Dialect dialect() {
    return new MySqlDialect();
  }

  @Override
  protected Login createDatabase() {
    return Login.of(TestDatabase.mysql());
  }

  @Override
  protected String identityColumn() {
    return "INT AUTO_INCREMENT";
  }

  @Override
  protected List<TypeCase> typeCases() {
    return TypeTable.mysql();
  }
}
