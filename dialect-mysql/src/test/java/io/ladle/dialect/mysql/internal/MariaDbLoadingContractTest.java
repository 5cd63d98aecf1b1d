package io.ladle.dialect.mysql.internal;

import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import io.ladle.testkit.TypeCase;
import java.util.List;

final class MariaDbLoadingContractTest extends MySqlLoadingContractTest {
  @Override
  protected Login createDatabase() {
    return Login.of(TestDatabase.mariadb());
  }

  @Override
  protected List<TypeCase> typeCases() {
    return TypeTable.mariadb();
  }
}
