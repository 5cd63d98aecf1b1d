package io.ladle.internal.bench.program;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.apache.hadoop.mapreduce.lib.db.DataDrivenDBInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Writes a table as CSV: {@code [-DKEY=VALUE…] DRIVER URL USER TABLE COLUMNS FOLDER}. */
public final class HadoopJob extends Configured implements Tool {

  private HadoopJob() {}

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new HadoopJob(), arguments));
  }

  @Override
  public int run(String[] words) throws Exception {
    Configuration conf = getConf();
    DBConfiguration.configureDB(conf, words[0], words[1], words[2], System.getenv("PASSWORD"));
    Job job = Job.getInstance(conf);
    DataDrivenDBInputFormat.setInput(
        job, Line.class, words[3], null, "id", words[4].split(",", -1));
    job.setInputFormatClass(Input.class);
    job.setMapperClass(LineMapper.class);
    job.setNumReduceTasks(0);
    FileOutputFormat.setOutputPath(job, new Path(words[5]));
    return job.waitForCompletion(false) ? 0 : 1;
  }

  /** Asks for a split for each local task. The local runner would reset their number to 1. */
  public static final class Input extends DataDrivenDBInputFormat<Line> {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
      Configuration conf = job.getConfiguration();
      conf.set("mapreduce.job.maps", conf.get("mapreduce.local.map.tasks.maximum"));
      return super.getSplits(job);
    }
  }

  /** A row as a line of CSV. */
  public static final class Line implements DBWritable {
    private final StringBuilder text = new StringBuilder();
    private int columns;

    @Override
    public void readFields(ResultSet row) throws SQLException {
      if (columns == 0) {
        columns = row.getMetaData().getColumnCount();
      }
      text.setLength(0);
      for (int column = 1; column <= columns; column++) {
        if (column > 1) {
          text.append(',');
        }
        String value = row.getString(column);
        if (value == null) {
          continue;
        }
        if (value.indexOf(',') < 0 && value.indexOf('"') < 0) {
          text.append(value);
        } else {
          text.append('"').append(value.replace("\"", "\"\"")).append('"');
        }
      }
    }

    @Override
    public void write(PreparedStatement statement) throws SQLException {
      throw new SQLFeatureNotSupportedException("This job only reads.");
    }
  }

  /** Writes each line. */
  public static final class LineMapper extends Mapper<LongWritable, Line, Text, NullWritable> {
    private final Text out = new Text();

    @Override
    protected void map(LongWritable position, Line line, Context context)
        throws IOException, InterruptedException {
      out.set(line.text.toString());
      context.write(out, NullWritable.get());
    }
  }
}
