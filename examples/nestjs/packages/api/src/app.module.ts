import { Module, ValidationPipe } from "@nestjs/common";
import { APP_PIPE } from "@nestjs/core";
import { AssistantController } from "./assistant/assistant.controller";
import { Model } from "./assistant/model";
import { Policies } from "./assistant/policies";
import { McpController } from "./mcp/mcp.controller";
import { OrdersModule } from "./orders/orders.module";
import { ToolOptions } from "./tools/tool-options";

@Module({
  imports: [OrdersModule],
  controllers: [AssistantController, McpController],
  providers: [
    Model,
    Policies,
    ToolOptions,
    { provide: APP_PIPE, useValue: new ValidationPipe() },
  ],
})
export class AppModule {}
