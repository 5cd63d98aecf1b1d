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

  <artifactId>dialect-h2</artifactId>
  <description>The H2 dialect</description>

  <properties>
    <ladle.plugin.drivers>org.h2.Driver</ladle.plugin.drivers>
    <ladle.plugin.provides>dialect=h2,url=jdbc:h2:</ladle.plugin.provides>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
