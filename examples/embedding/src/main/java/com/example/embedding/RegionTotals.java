package com.example.embedding;

import io.ladle.mapreduce.LadleDBInputFormat;
import io.ladle.mapreduce.LadleDBOutputFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Adds up orders by region, in Reducers that write to the table "totals". Arguments: URL USER. */
public final class RegionTotals extends Configured implements Tool {

  static final class Amount implements DBWritable {
    private String region;
    private BigDecimal amount;

    @Override
    public void readFields(ResultSet result) throws SQLException {
      region = result.getString(1);
      amount = result.getBigDecimal(2);
    }

    @Override
    public void write(PreparedStatement statement) throws SQLException {
      statement.setString(1, region);
      statement.setBigDecimal(2, amount);
    }
  }

  static final class ByRegion extends Mapper<LongWritable, Amount, Text, Text> {
    @Override
    protected void map(LongWritable number, Amount order, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(order.region), new Text(order.amount.toString()));
    }
  }

  static final class Sum extends Reducer<Text, Text, Amount, NullWritable> {
    @Override
    protected void reduce(Text region, Iterable<Text> amounts, Context context)
        throws IOException, InterruptedException {
      Amount total = new Amount();
      total.region = region.toString();
      total.amount = BigDecimal.ZERO;
      for (Text amount : amounts) {
        total.amount = total.amount.add(new BigDecimal(amount.toString()));
      }
      context.write(total, NullWritable.get());
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    DBConfiguration.configureDB(
        getConf(), "org.postgresql.Driver", args[0], args[1], System.getenv("DB_PASSWORD"));
    Job job = Job.getInstance(getConf(), "region totals");
    job.setJarByClass(RegionTotals.class);
    job.setMapperClass(ByRegion.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Text.class);
    job.setReducerClass(Sum.class);
    job.setNumReduceTasks(2);
    LadleDBInputFormat.setInput(job, Amount.class, "orders", null, null, "region", "amount");
    LadleDBOutputFormat.setOutput(job, "totals", "region", "total");
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new RegionTotals(), args));
  }
}
