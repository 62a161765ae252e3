// The context for `toolwright call` and `toolwright mcp`.
import { NestFactory } from "@nestjs/core";
import type { ToolContext } from "./generated/tools";
import { OrdersModule } from "./orders/orders.module";
import { OrdersService } from "./orders/orders.service";

export default NestFactory.createApplicationContext(OrdersModule, {
  logger: ["error"],
}).then((app): ToolContext => ({
  ordersService: app.get(OrdersService),
  customer: { id: "c1" },
}));
