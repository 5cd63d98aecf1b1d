package com.example.embedding;

import io.ladle.Database;
import io.ladle.From;
import io.ladle.To;
import io.ladle.mapreduce.LadleInputFormat;
import io.ladle.mapreduce.LadleOutputFormat;
import io.ladle.mapreduce.Row;
import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Keeps each region's largest order in a new table, with no record class. Arguments: URL USER. */
public final class LargestOrders extends Configured implements Tool {

  static final class ByRegion extends Mapper<NullWritable, Row, Text, Row> {
    @Override
    protected void map(NullWritable none, Row order, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(order.getString("region")), order);
    }
  }

  static final class Largest extends Reducer<Text, Row, NullWritable, Row> {
    @Override
    protected void reduce(Text region, Iterable<Row> orders, Context context)
        throws IOException, InterruptedException {
      Row largest = null;
      for (Row order : orders) {
        if (largest == null
            || order.getDecimal("amount").compareTo(largest.getDecimal("amount")) > 0) {
          largest = order.copy();
        }
      }
      context.write(NullWritable.get(), largest);
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    Database shop = Database.at(args[0]).user(args[1]).password(System.getenv("DB_PASSWORD"));
    Job job = Job.getInstance(getConf(), "largest orders");
    job.setJarByClass(LargestOrders.class);
    job.setMapperClass(ByRegion.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Row.class);
    job.setReducerClass(Largest.class);
    LadleInputFormat.setInput(job, From.table(shop, "orders"));
    LadleOutputFormat.setOutput(
        job, To.table(shop, "largest_orders").create(), LadleInputFormat.schema(job));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new LargestOrders(), args));
  }
}
