package io.ladle.internal.iceberg.sink;

import io.ladle.api.LadleException;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.position.Contents;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import io.ladle.internal.iceberg.catalog.Catalogs;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.catalog.TableIds;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** The positions in a table's properties. */
record TablePositions(ConnectorContext ladle, Options options) implements PositionStore {

  @Override
  public Map<String, Position> read() throws IOException {
    return with(table -> table.isEmpty() ? Map.of() : RunLog.positions(table.get(), ladle));
  }

  @Override
  public void apply(Move move) throws IOException {
    with(
        found -> {
          Draft table =
              found.orElseThrow(
                  () ->
                      new LadleException(
                          "a position is kept in its table, and there is no "
                              + options.get(CatalogKeys.TABLE)
                              + " yet; make it first"));
          RunLog.move(table, move, ladle);
          // A REST catalog notices a rival only by a snapshot.
          table.table().newFastAppend().commit();
          table.send();
          return table;
        });
  }

  /**
   * After a rollback, the table lacks rows that its position stands for, as an emptied one does.
   */
  @Override
  public Optional<Contents> contents() throws IOException {
    boolean lost =
        with(
            table ->
                table.filter(Draft::hasRows).isEmpty()
                    || RunLog.isRolledBack(
                        table.get(), RunLog.positions(table.get(), ladle).values()));
    return Optional.of(new Contents(TableIds.spell(CatalogKeys.table(options)), lost));
  }

  private interface OnTable<T> {
    T on(Optional<Draft> table) throws IOException;
  }

  private <T> T with(OnTable<T> work) throws IOException {
    return new Catalogs(ladle)
        .with(options, catalog -> work.on(catalog.find(CatalogKeys.table(options))));
  }
}
