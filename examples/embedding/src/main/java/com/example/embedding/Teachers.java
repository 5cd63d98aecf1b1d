package com.example.embedding;

import io.ladle.mapred.LadleDBInputFormat;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.IdentityReducer;
import org.apache.hadoop.mapred.lib.db.DBConfiguration;
import org.apache.hadoop.mapred.lib.db.DBWritable;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Reads a MySQL table that has no key to text, on the older API. Arguments: URL USER FOLDER. */
public final class Teachers extends Configured implements Tool {

  static final class Teacher implements DBWritable {
    private Integer id;
    private String name;
    private Integer age;
    private String department;

    @Override
    public void readFields(ResultSet result) throws SQLException {
      id = result.getObject("id", Integer.class);
      name = result.getString("name");
      age = result.getObject("age", Integer.class);
      department = result.getString("department");
    }

    @Override
    public void write(PreparedStatement statement) throws SQLException {
      statement.setObject(1, id);
      statement.setString(2, name);
      statement.setObject(3, age);
      statement.setString(4, department);
    }

    @Override
    public String toString() {
      return id + "," + name + "," + age + "," + department;
    }
  }

  static final class ToText extends MapReduceBase
      implements Mapper<LongWritable, Teacher, LongWritable, Text> {
    @Override
    public void map(
        LongWritable number,
        Teacher teacher,
        OutputCollector<LongWritable, Text> output,
        Reporter reporter)
        throws IOException {
      output.collect(number, new Text(teacher.toString()));
    }
  }

  @Override
  public int run(String[] args) throws IOException {
    JobConf job = new JobConf(getConf(), Teachers.class);
    job.setMapperClass(ToText.class);
    job.setReducerClass(IdentityReducer.class);
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    job.setInputFormat(LadleDBInputFormat.class);
    DBConfiguration.configureDB(
        job, "com.mysql.cj.jdbc.Driver", args[0], args[1], System.getenv("DB_PASSWORD"));
    LadleDBInputFormat.setInput(
        job, Teacher.class, "teacher", null, "id", "id", "name", "age", "department");
    JobClient.runJob(job);
    return 0;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Teachers(), args));
  }
}
