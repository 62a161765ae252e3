import { ApiProperty, ApiPropertyOptional } from "@nestjs/swagger";
import {
  IsEnum,
  IsInt,
  IsOptional,
  Matches,
  Max,
  MaxLength,
  Min,
} from "class-validator";
import { OrderStatus } from "./orders.repository";

export class ListOrdersDto {
  @ApiPropertyOptional({
    description: "Only orders in this state.",
    enum: OrderStatus,
  })
  @IsOptional()
  @IsEnum(OrderStatus)
  status?: OrderStatus;

  @ApiPropertyOptional({ description: "How many orders to return." })
  @IsInt()
  @Min(1)
  @Max(50)
  limit: number = 10;
}

export class CancelOrderDto {
  @ApiProperty({ description: "The order's number, such as A-100." })
  @Matches(/^A-\d+$/)
  orderId!: string;

  @ApiProperty({ description: "Why, in the customer's words." })
  @MaxLength(200)
  reason!: string;
}
