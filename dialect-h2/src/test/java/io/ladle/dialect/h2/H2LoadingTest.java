package io.ladle.dialect.h2;

import io.ladle.api.dialect.Dialect;
import io.ladle.testkit.LoadingContract;
import io.ladle.testkit.Login;
import io.ladle.testkit.TypeCase;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class H2LoadingTest extends LoadingContract {
  @Override
  protected Dialect dialect() {
    return new H2Dialect();
  }

  @Override
  protected Login createDatabase() {
    return new Login("jdbc:h2:mem:loading;DB_CLOSE_DELAY=-1", "sa", "", () -> {});
  }

  /** Arrays are read, and not written. */
  @Override
  protected List<TypeCase> typeCases() {
    return new H2ReadingTest()
        .typeCases().stream().filter(type -> !type.sqlType().endsWith("ARRAY")).toList();
  }
}
