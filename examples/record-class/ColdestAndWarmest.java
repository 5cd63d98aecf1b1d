import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;

/**
 * Finds each year's coldest and warmest reading, in files that Ladle imported and can export again.
 * Weather is the class that {@code ladle codegen} writes for the table {@code weather (year int,
 * temperature numeric(4,1), quality text)}.
 *
 * <p>Usage: ColdestAndWarmest text|sequencefile INPUT OUTPUT
 */
public final class ColdestAndWarmest {
  private ColdestAndWarmest() {}

  /** Sends each reading to the reducer of its year. */
  public static final class ByYear extends Mapper<Object, Writable, Text, Weather> {
    private final Weather reading = new Weather();

    @Override
    protected void map(Object key, Writable row, Context context)
        throws IOException, InterruptedException {
      if (row instanceof MapWritable fields) {
        reading.setFields(fields);
      } else {
        reading.parse((Text) row);
      }
      context.write(new Text(String.valueOf(reading.getYear())), reading);
    }
  }

  /** Keeps two readings of a year. They have no temperature only if none of the year's has. */
  public static final class Extremes extends Reducer<Text, Weather, NullWritable, Writable> {
    @Override
    protected void reduce(Text year, Iterable<Weather> readings, Context context)
        throws IOException, InterruptedException {
      Weather coldest = new Weather();
      Weather warmest = new Weather();
      for (Weather reading : readings) {
        // Hadoop reuses the object, so one that is kept must be copied.
        coldest = beats(reading, coldest, -1) ? reading.copy() : coldest;
        warmest = beats(reading, warmest, 1) ? reading.copy() : warmest;
      }
      boolean maps = context.getOutputValueClass() == MapWritable.class;
      for (Weather extreme : List.of(coldest, warmest)) {
        context.write(
            NullWritable.get(), maps ? extreme.toMapWritable() : new Text(extreme.format()));
      }
    }

    private static boolean beats(Weather reading, Weather best, int direction) {
      BigDecimal temperature = reading.getTemperature();
      return best.getTemperature() == null
          || (temperature != null && temperature.compareTo(best.getTemperature()) == direction);
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance(new Configuration(), "coldest and warmest");
    job.setJarByClass(ColdestAndWarmest.class);
    job.setMapperClass(ByYear.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Weather.class);
    job.setReducerClass(Extremes.class);
    job.setOutputKeyClass(NullWritable.class);
    if (args[0].equals("sequencefile")) {
      job.setInputFormatClass(SequenceFileInputFormat.class);
      job.setOutputFormatClass(SequenceFileOutputFormat.class);
      job.setOutputValueClass(MapWritable.class);
    }
    FileInputFormat.addInputPath(job, new Path(args[1]));
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
