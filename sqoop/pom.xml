<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ladle</groupId>
    <artifactId>ladle-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>sqoop</artifactId>
  <description>Sqoop's command lines, as the command ladle sqoop</description>

  <dependencies>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>connector-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>connector-file</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
