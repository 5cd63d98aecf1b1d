package io.ladle.dialect.mysql.internal.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeader;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.DeleteRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializationException;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.FormatDescriptionEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.QueryEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.RotateEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.UpdateRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.WriteRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import io.ladle.api.dialect.ChangeLog;
import io.ladle.dialect.mysql.internal.driver.Client;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads a stretch of the binlog as a replica does, and decodes only the rows that are wanted. */
final class BinlogStream extends EventDeserializer {
  /** The client would tell of each connection on the console. */
  private static final Logger CLIENT = Logger.getLogger("com.github.shyiko.mysql.binlog");

  private static final int CANNOT_READ_LOG = 1236;
  private static final int TABLE_ID_BYTES = 6;

  /** What is done with the events. */
  interface Observer {
    /** Whether the rows of a table are to be decoded. */
    boolean wants(TableMapEventData table);

    /** Takes an event that starts at a position. One that is not decoded has no data. */
    void accept(BinlogPosition at, EventType type, @Nullable EventData data) throws SQLException;
  }

  private final Map<Long, TableMapEventData> tables;
  private final BinlogPosition end;
  private final Observer observer;
  private final Map<String, String> origins = new HashMap<>();
  private BinlogPosition at;
  private @Nullable Connection session;
  private @Nullable Exception failure;

  BinlogStream(BinlogPosition start, BinlogPosition end, Observer observer) {
    this(start, end, observer, new HashMap<>());
  }

  private BinlogStream(
      BinlogPosition start,
      BinlogPosition end,
      Observer observer,
      Map<Long, TableMapEventData> tables) {
    super(
        new EventHeaderV4Deserializer(),
        new NullEventDataDeserializer(),
        new IdentityHashMap<>(),
        tables);
    this.tables = tables;
    this.end = end;
    this.observer = observer;
    at = start;
    setCompatibilityMode(
        CompatibilityMode.DATE_AND_TIME_AS_LONG_MICRO,
        CompatibilityMode.INVALID_DATE_AND_TIME_AS_MIN_VALUE,
        CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY);
    setEventDataDeserializer(
        EventType.FORMAT_DESCRIPTION, new FormatDescriptionEventDataDeserializer());
    setEventDataDeserializer(EventType.ROTATE, new RotateEventDataDeserializer());
    setEventDataDeserializer(EventType.QUERY, new QueryEventDataDeserializer());
    setEventDataDeserializer(EventType.TABLE_MAP, new TableMapEventDataDeserializer());
    setRows(EventType.WRITE_ROWS, new WriteRowsEventDataDeserializer(tables));
    setRows(EventType.UPDATE_ROWS, new UpdateRowsEventDataDeserializer(tables));
    setRows(EventType.DELETE_ROWS, new DeleteRowsEventDataDeserializer(tables));
    setRows(
        EventType.EXT_WRITE_ROWS,
        new WriteRowsEventDataDeserializer(tables).setMayContainExtraInformation(true));
    setRows(
        EventType.EXT_UPDATE_ROWS,
        new UpdateRowsEventDataDeserializer(tables).setMayContainExtraInformation(true));
    setRows(
        EventType.EXT_DELETE_ROWS,
        new DeleteRowsEventDataDeserializer(tables).setMayContainExtraInformation(true));
  }

  private void setRows(EventType type, EventDataDeserializer<? extends EventData> decoder) {
    // Only so does a decoder learn of the modes.
    setEventDataDeserializer(type, decoder);
    EventDataDeserializer<EventData> choosy =
        in -> {
          byte[] id = in.read(TABLE_ID_BYTES);
          TableMapEventData table =
              tables.get(new ByteArrayInputStream(id).readLong(TABLE_ID_BYTES));
          if (table == null || !observer.wants(table)) {
            return new Unwanted();
          }
          byte[] event = Arrays.copyOf(id, TABLE_ID_BYTES + in.available());
          in.fill(event, TABLE_ID_BYTES, event.length - TABLE_ID_BYTES);
          return decoder.deserialize(new ByteArrayInputStream(event));
        };
    setEventDataDeserializer(type, choosy);
  }

  /** Rows that were passed over. */
  record Unwanted() implements EventData {}

  /** The client would unpack a whole transaction in memory. */
  @Override
  public @Nullable EventData deserializeTransactionPayloadEventData(
      ByteArrayInputStream in, EventHeader header) throws IOException {
    in.skipNBytes(header.getDataLength());
    return null;
  }

  /** The {@linkplain BinlogPosition#origin origin} of each file that has been read, by its name. */
  Map<String, String> origins() {
    return origins;
  }

  /**
   * Reads to the end, and tells whether the server sent that much.
   *
   * @param beside a connection to that server, which is closed if the job is stopped
   */
  boolean read(Connection beside, Duration patience) throws SQLException {
    session = beside;
    Client.Endpoint server = Client.of(beside).endpoint(beside);
    CLIENT.setLevel(Level.SEVERE);
    BinaryLogClient client =
        new BinaryLogClient(server.host(), server.port(), server.user(), server.password());
    client.setSSLMode(SSLMode.valueOf(server.sslMode()));
    client.setBlocking(false);
    client.setKeepAlive(false);
    client.setConnectTimeout(patience.toMillis());
    client.setUseNonGracefulDisconnect(true);
    client.setSocketFactory(() -> socket(patience));
    client.setBinlogFilename(at.file());
    client.setBinlogPosition(at.offset());
    client.setEventDeserializer(this);
    client.registerLifecycleListener(
        new BinaryLogClient.AbstractLifecycleListener() {
          @Override
          public void onCommunicationFailure(BinaryLogClient same, Exception e) {
            failure = failure == null ? e : failure;
          }
        });
    try {
      client.connect();
    } catch (IOException e) {
      failure = e;
    }
    if (failure instanceof SQLException refused) {
      throw refused;
    }
    if (failure instanceof RuntimeException fault) {
      throw fault;
    }
    if (failure instanceof ServerException error) {
      throw error.getErrorCode() == CANNOT_READ_LOG
          ? new ChangeLog.LostException(
              "the server cannot read its binary log from the job's position ("
                  + error.getMessage()
                  + ")")
          : new SQLException(error.getMessage(), error.getSqlState(), error.getErrorCode());
    }
    if (failure != null && !isDone()) {
      throw new SQLException(
          "cannot read the binary log: " + failure.getMessage(), "08S01", failure);
    }
    return isDone();
  }

  private static Socket socket(Duration patience) throws SocketException {
    Socket socket = new Socket();
    socket.setSoTimeout((int) Math.min(Integer.MAX_VALUE, patience.toMillis()));
    return socket;
  }

  private boolean isDone() {
    return origins.containsKey(at.file()) && !at.isBefore(end);
  }

  /** The client passes over any fault but the end of its input, so that is how this stops it. */
  @Override
  public Event nextEvent(ByteArrayInputStream in) throws IOException {
    try {
      if (Objects.requireNonNull(session).isClosed()) {
        throw new SQLException("stopped while reading the binary log", "70100");
      }
      Event event = decode(in);
      follow(event);
      if (!isDone()) {
        return event;
      }
    } catch (IOException | SQLException | RuntimeException e) {
      failure = e;
    }
    throw new EOFException();
  }

  private Event decode(ByteArrayInputStream in) throws IOException {
    try {
      return Objects.requireNonNull(super.nextEvent(in));
    } catch (EventDataDeserializationException e) {
      if (e.getCause() instanceof InterruptedIOException
          || e.getCause() instanceof SocketException) {
        throw e;
      }
      // Such as a column of a type that the client does not know.
      return new Event(e.getEventHeader(), null);
    }
  }

  private void follow(Event event) throws SQLException {
    EventHeaderV4 header = event.getHeader();
    EventData data = event.getData();
    if (data instanceof RotateEventData rotation) {
      at = new BinlogPosition(rotation.getBinlogFilename(), rotation.getBinlogPosition(), "");
      return;
    }
    if (header.getEventType() == EventType.FORMAT_DESCRIPTION) {
      origins.put(at.file(), header.getServerId() + "-" + header.getTimestamp() / 1000);
    }
    observer.accept(at, header.getEventType(), data);
    // A header has 32 bits of the offset, and 0 where the server does not say.
    int step = (int) (header.getNextPosition() - at.offset());
    if (header.getNextPosition() != 0 && step > 0) {
      at = new BinlogPosition(at.file(), at.offset() + step, "");
    }
  }
}
