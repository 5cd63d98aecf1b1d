package io.ladle.internal.iceberg.catalog;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.TokenIssuer;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.ConnectorContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Opens the catalog of some keys for the length of one call, and words what goes wrong in it. */
public record Catalogs(ConnectorContext ladle) implements TokenIssuer {

  /** Work on an open catalog. */
  @FunctionalInterface
  public interface Work<T> {
    T on(OpenCatalog catalog) throws IOException;
  }

  /** Does work for which nothing needs to be made. */
  public <T> T with(Options options, Work<T> work) throws IOException {
    return with(options, false, work);
  }

  private <T> T with(Options options, boolean makes, Work<T> work) throws IOException {
    String subject = "Iceberg's %s catalog".formatted(Option.spelling(CatalogKeys.kind(options)));
    try (TableStorage storage = TableStorage.of(options, ladle);
        OpenCatalog catalog = new OpenCatalog(open(options, storage, makes), storage)) {
      return work.on(catalog);
    } catch (LadleException e) {
      throw e;
    } catch (ServiceUnavailableException | ServiceFailureException e) {
      throw new TransientException(subject + ": " + describe(e), e);
    } catch (RuntimeException | SQLException e) {
      throw new IOException(subject + ": " + describe(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the job was stopped");
    }
  }

  /** Makes what must be there before a table can be: its namespace, and the catalog's tables. */
  public void makeRoom(Options options) throws IOException {
    if (CatalogKeys.kind(options) != CatalogKind.HADOOP) {
      with(options, true, catalog -> catalog.makeNamespaceOf(CatalogKeys.table(options)));
    }
  }

  /** A failure of Iceberg's library, with its root cause. */
  public static String describe(Exception failure) {
    String said = Objects.toString(failure.getMessage(), failure.toString());
    Throwable root = Throwables.getRootCause(failure);
    String cause = Objects.toString(root.getMessage(), root.toString());
    return (said.contains(cause) ? said : said + ": " + cause).replaceFirst("(?s)\\R\\s+at .*", "");
  }

  private Optional<Catalog> open(Options options, TableStorage storage, boolean makes)
      throws SQLException, InterruptedException {
    Map<String, String> properties = new HashMap<>(options.get(CatalogKeys.CATALOG));
    properties.put(CatalogProperties.FILE_IO_IMPL, TableStorage.class.getName());
    return switch (CatalogKeys.kind(options)) {
      case JDBC -> DatabaseCatalog.open(properties, storage, ladle.installed(), makes);
      case HIVE -> Optional.of(MetastoreCatalog.open(properties, hadoop()));
      case REST -> Optional.of(ServiceCatalog.open(properties, storage));
      case HADOOP -> {
        FolderCatalog catalog = new FolderCatalog(storage);
        catalog.setConf(hadoop());
        catalog.initialize("hadoop", properties);
        yield Optional.of(catalog);
      }
    };
  }

  @Override
  public Optional<String> tokenService(Options options) {
    return CatalogKeys.kind(options) == CatalogKind.HIVE
        ? MetastoreCatalog.tokenService(options.get(CatalogKeys.CATALOG), hadoop())
        : Optional.empty();
  }

  @Override
  public String issueToken(Options options) throws IOException {
    return MetastoreCatalog.issueToken(options.get(CatalogKeys.CATALOG), hadoop());
  }

  private Configuration hadoop() {
    return ladle.hadoop(Configuration.class);
  }
}
