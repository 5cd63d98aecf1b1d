package io.ladle.dialect.mysql.internal;

import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import io.ladle.testkit.TypeCase;
import java.util.List;

final class MySqlReadingTest extends FamilyReading {
  @Override
  protected Login createDatabase() {
    return Login.of(TestDatabase.mysql());
  }

  @Override
  protected List<TypeCase> typeCases() {
    return TypeTable.mysql();
  }
}
