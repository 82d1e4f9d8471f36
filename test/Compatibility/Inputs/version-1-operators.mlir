module attributes {ol.metric = "time", ol.version = 1 : i64} {
  func.func @kernel(%arg0: tensor<9xf64>, %arg1: tensor<9xf64>, %arg2: tensor<3xf64>, %arg3: tensor<1xf64>, %arg4: tensor<6xf64>, %arg5: tensor<9xf64>, %arg6: tensor<3xf64>, %arg7: tensor<2xf64>, %arg8: tensor<3xf64>) -> (tensor<1xf64>, tensor<1xf64>, tensor<1xf64>, tensor<6xf64>, tensor<1xf64>, tensor<1xf64>, tensor<3xf64>) attributes {ol.lanes = 2 : i64} {
    %chebyshev = ol.chebyshev 9 : !ol.op<f64, (9, 9) -> 1>
    %map = ol.map : !ol.op<f64, (9, 9) -> 9> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar sub(%arg9, %arg10) : f64
      ol.return %1 : f64
    }
    %dot = ol.dot 9 : !ol.op<f64, (9, 9) -> 1>
    %route = ol.route [0, 1, 0, 1] : !ol.op<f64, (9, 9) -> (9, 9, 9, 9)>
    %poly = ol.poly 2 : !ol.op<f64, (3, 1) -> 1>
    %fold = ol.fold from 0.000000e+00 : !ol.op<f64, (3, 3) -> 1> {
    ^bb0(%arg9: f64, %arg10: f64, %arg11: f64):
      %1 = ol.scalar mul(%arg9, %arg11) : f64
      %2 = ol.scalar add(%1, %arg10) : f64
      ol.return %2 : f64
    }
    %J = ol.reverse 3 : !ol.op<f64, 3 -> 3>
    %window = ol.window 1 step 0 from 0 : !ol.op<f64, 1 -> 3>
    %mmm = ol.mmm 2, 3, 3 plus larger times add : !ol.op<f64, (6, 9) -> 6>
    %fold_0 = ol.fold from 0xFFF0000000000000 : !ol.op<f64, (6, 6) -> 2> {
    ^bb0(%arg9: f64, %arg10: f64, %arg11: f64):
      %1 = ol.scalar add(%arg10, %arg11) : f64
      %2 = ol.scalar larger(%arg9, %1) : f64
      ol.return %2 : f64
    }
    %I = ol.identity 3 : !ol.op<f64, 3 -> 3>
    %tensor = ol.tensor %fold_0<(6, 6) -> 2>, %I<3> : !ol.op<f64, (18, 18) -> 6>
    %I_1 = ol.identity 6 : !ol.op<f64, 6 -> 6>
    %window_2 = ol.window 1 step 0 from 0 : !ol.op<f64, 1 -> 3>
    %tensor_3 = ol.tensor %I_1<6>, %window_2<1 -> 3> : !ol.op<f64, 6 -> 18>
    %L = ol.stride 6, 3 : !ol.op<f64, 6 -> 6>
    %compose = ol.compose %tensor_3, %L<6> : !ol.op<f64, 6 -> 18>
    %I_4 = ol.identity 3 : !ol.op<f64, 3 -> 3>
    %window_5 = ol.window 1 step 0 from 0 : !ol.op<f64, 1 -> 2>
    %I_6 = ol.identity 3 : !ol.op<f64, 3 -> 3>
    %tensor_7 = ol.tensor %window_5<1 -> 2>, %I_6<3> : !ol.op<f64, 3 -> 6>
    %tensor_8 = ol.tensor %I_4<3>, %tensor_7<3 -> 6> : !ol.op<f64, 9 -> 18>
    %z_test = ol.z_test 3, 1/2, 1/10 : !ol.op<f64, 3 -> 1>
    %map_9 = ol.map : !ol.op<f64, (1, 1) -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.number 6 : f64
      %2 = ol.scalar div(%arg9, %1) : f64
      %3 = ol.scalar sqrt(%2) : f64
      %4 = ol.number 7585548473771685227/4611686018427387904 : f64
      %5 = ol.scalar mul(%3, %4) : f64
      %6 = ol.number 1/2 : f64
      %7 = ol.scalar sub(%arg10, %6) : f64
      %8 = ol.scalar abs(%7) : f64
      %9 = ol.scalar less(%8, %5) : f64
      ol.return %9 : f64
    }
    %fold_10 = ol.fold from 0.000000e+00 : !ol.op<f64, (3, 3) -> 1> {
    ^bb0(%arg9: f64, %arg10: f64, %arg11: f64):
      %1 = ol.scalar sub(%arg10, %arg11) : f64
      %2 = ol.scalar mul(%1, %1) : f64
      %3 = ol.scalar add(%arg9, %2) : f64
      ol.return %3 : f64
    }
    %I_11 = ol.identity 3 : !ol.op<f64, 3 -> 3>
    %window_12 = ol.window 1 step 0 from 0 : !ol.op<f64, 1 -> 3>
    %I_13 = ol.identity 1 : !ol.op<f64, 1 -> 1>
    %route_14 = ol.route [0, 1, 1] : !ol.op<f64, (3, 1) -> (3, 1, 1)>
    %I_15 = ol.identity 3 : !ol.op<f64, 3 -> 3>
    %map_16 = ol.map : !ol.op<f64, 1 -> 1> {
    ^bb0(%arg9: f64):
      %1 = ol.number 3 : f64
      %2 = ol.scalar div(%arg9, %1) : f64
      ol.return %2 : f64
    }
    %fold_17 = ol.fold from 0.000000e+00 : !ol.op<f64, 3 -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar add(%arg9, %arg10) : f64
      ol.return %1 : f64
    }
    %route_18 = ol.route [0, 0] : !ol.op<f64, 3 -> (3, 3)>
    %inside = ol.inside <[1, 2]>, <[3]> : !ol.op<f64, 2 -> 1>
    %fold_19 = ol.fold from 1.000000e+00 : !ol.op<f64, 1 -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar min(%arg9, %arg10) : f64
      ol.return %1 : f64
    }
    %map_20 = ol.map : !ol.op<f64, (1, 1) -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar less(%arg9, %arg10) : f64
      ol.return %1 : f64
    }
    %bind = ol.bind <[3]> : !ol.op<f64, 1 -> (1, 1)>
    %fold_21 = ol.fold from 0.000000e+00 : !ol.op<f64, (2, 2) -> 1> {
    ^bb0(%arg9: f64, %arg10: f64, %arg11: f64):
      %1 = ol.scalar mul(%arg10, %arg11) : f64
      %2 = ol.scalar add(%arg9, %1) : f64
      ol.return %2 : f64
    }
    %bind_22 = ol.bind <[1, 2]> : !ol.op<f64, 2 -> (2, 2)>
    %fold_23 = ol.fold scan from 1.000000e+00 : !ol.op<f64, 3 -> 3> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.number 1/2 : f64
      %2 = ol.scalar less(%arg10, %1) : f64
      %3 = ol.scalar mul(%arg9, %arg10) : f64
      %4 = ol.scalar select(%2, %arg9, %3) : f64
      ol.return %4 : f64
    }
    %fold_24 = ol.fold from 0xFFF0000000000000 : !ol.op<f64, 2 -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar abs(%arg10) : f64
      %2 = ol.scalar max(%arg9, %1) : f64
      ol.return %2 : f64
    }
    %I_25 = ol.identity 4 : !ol.op<f64, 4 -> 4>
    %tensor_26 = ol.tensor %fold_24<2 -> 1>, %I_25<4> : !ol.op<f64, 8 -> 4>
    %map_27 = ol.map : !ol.op<f64, 1 -> 1> {
    ^bb0(%arg9: f64):
      %1 = ol.scalar abs(%arg9) : f64
      ol.return %1 : f64
    }
    %fold_28 = ol.fold from 0.000000e+00 : !ol.op<f64, 3 -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar abs(%arg10) : f64
      %2 = ol.scalar max(%arg9, %1) : f64
      ol.return %2 : f64
    }
    %fold_29 = ol.fold from 0xFFF0000000000000 : !ol.op<f64, 2 -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar abs(%arg10) : f64
      %2 = ol.scalar max(%arg9, %1) : f64
      ol.return %2 : f64
    }
    %I_30 = ol.identity 2 : !ol.op<f64, 2 -> 2>
    %tensor_31 = ol.tensor %fold_29<2 -> 1>, %I_30<2> : !ol.op<f64, 4 -> 2>
    %map_32 = ol.map : !ol.op<f64, 1 -> 1> {
    ^bb0(%arg9: f64):
      %1 = ol.scalar abs(%arg9) : f64
      ol.return %1 : f64
    }
    %simd = ol.simd 2, %fold_28 : !ol.op<f64, 3 -> 1>
    %simd_33 = ol.simd 2, %tensor_31 : !ol.op<f64, 4 -> 2>
    %simd_34 = ol.simd 2, %map_32 : !ol.op<f64, 1 -> 1>
    %direct_sum = ol.direct_sum %simd_33<4 -> 2>, %simd_34<1> : !ol.op<f64, 5 -> 3>
    %compose_35 = ol.compose %simd<3 -> 1>, %direct_sum<5 -> 3> : !ol.op<f64, 5 -> 1>
    %simd_36 = ol.simd 2, %tensor_26 : !ol.op<f64, 8 -> 4>
    %simd_37 = ol.simd 2, %map_27 : !ol.op<f64, 1 -> 1>
    %direct_sum_38 = ol.direct_sum %simd_36<8 -> 4>, %simd_37<1> : !ol.op<f64, 9 -> 5>
    %compose_39 = ol.compose %compose_35<5 -> 1>, %direct_sum_38<9 -> 5> : !ol.op<f64, 9 -> 1>
    %simd_40 = ol.simd 2, %map : !ol.op<f64, (9, 9) -> 9>
    %compose_41 = ol.compose %compose_39<9 -> 1>, %simd_40<(9, 9) -> 9> : !ol.op<f64, (9, 9) -> 1>
    %derived = ol.derived %compose_41 from %chebyshev by time <chebyshev_norm(norm_fold)> : !ol.op<f64, (9, 9) -> 1>
    %fold_42 = ol.fold from 0.000000e+00 : !ol.op<f64, (2, 2) -> 1> {
    ^bb0(%arg9: f64, %arg10: f64, %arg11: f64):
      %1 = ol.scalar mul(%arg10, %arg11) : f64
      %2 = ol.scalar add(%arg9, %1) : f64
      ol.return %2 : f64
    }
    %I_43 = ol.identity 4 : !ol.op<f64, 4 -> 4>
    %tensor_44 = ol.tensor %fold_42<(2, 2) -> 1>, %I_43<4> : !ol.op<f64, (8, 8) -> 4>
    %map_45 = ol.map : !ol.op<f64, (1, 1) -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar mul(%arg9, %arg10) : f64
      ol.return %1 : f64
    }
    %fold_46 = ol.fold from 0.000000e+00 : !ol.op<f64, 3 -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar add(%arg9, %arg10) : f64
      ol.return %1 : f64
    }
    %fold_47 = ol.fold from 0.000000e+00 : !ol.op<f64, 2 -> 1> {
    ^bb0(%arg9: f64, %arg10: f64):
      %1 = ol.scalar add(%arg9, %arg10) : f64
      ol.return %1 : f64
    }
    %I_48 = ol.identity 2 : !ol.op<f64, 2 -> 2>
    %tensor_49 = ol.tensor %fold_47<2 -> 1>, %I_48<2> : !ol.op<f64, 4 -> 2>
    %map_50 = ol.map : !ol.op<f64, 1 -> 1> {
    ^bb0(%arg9: f64):
      ol.return %arg9 : f64
    }
    %simd_51 = ol.simd 2, %fold_46 : !ol.op<f64, 3 -> 1>
    %simd_52 = ol.simd 2, %tensor_49 : !ol.op<f64, 4 -> 2>
    %simd_53 = ol.simd 2, %map_50 : !ol.op<f64, 1 -> 1>
    %direct_sum_54 = ol.direct_sum %simd_52<4 -> 2>, %simd_53<1> : !ol.op<f64, 5 -> 3>
    %compose_55 = ol.compose %simd_51<3 -> 1>, %direct_sum_54<5 -> 3> : !ol.op<f64, 5 -> 1>
    %simd_56 = ol.simd 2, %tensor_44 : !ol.op<f64, (8, 8) -> 4>
    %simd_57 = ol.simd 2, %map_45 : !ol.op<f64, (1, 1) -> 1>
    %direct_sum_58 = ol.direct_sum %simd_56<(8, 8) -> 4>, %simd_57<(1, 1) -> 1> : !ol.op<f64, (9, 9) -> 5>
    %compose_59 = ol.compose %compose_55<5 -> 1>, %direct_sum_58<(9, 9) -> 5> : !ol.op<f64, (9, 9) -> 1>
    %derived_60 = ol.derived %compose_59 from %dot by time <dot_mmm(mmm_dot)> : !ol.op<f64, (9, 9) -> 1>
    %cartesian = ol.cartesian %derived<(9, 9) -> 1>, %derived_60<(9, 9) -> 1> : !ol.op<f64, (9, 9, 9, 9) -> (1, 1)>
    %simd_61 = ol.simd 2, %route : !ol.op<f64, (9, 9) -> (9, 9, 9, 9)>
    %compose_62 = ol.compose %cartesian<(9, 9, 9, 9) -> (1, 1)>, %simd_61<(9, 9) -> (9, 9, 9, 9)> : !ol.op<f64, (9, 9) -> (1, 1)>
    %simd_63 = ol.simd 2, %fold : !ol.op<f64, (3, 3) -> 1>
    %simd_64 = ol.simd 2, %J : !ol.op<f64, 3 -> 3>
    %simd_65 = ol.simd 2, %window : !ol.op<f64, 1 -> 3>
    %cartesian_66 = ol.cartesian %simd_64<3>, %simd_65<1 -> 3> : !ol.op<f64, (3, 1) -> (3, 3)>
    %compose_67 = ol.compose %simd_63<(3, 3) -> 1>, %cartesian_66<(3, 1) -> (3, 3)> : !ol.op<f64, (3, 1) -> 1>
    %derived_68 = ol.derived %compose_67 from %poly by time <horner> : !ol.op<f64, (3, 1) -> 1>
    %cartesian_69 = ol.cartesian %compose_62<(9, 9) -> (1, 1)>, %derived_68<(3, 1) -> 1> : !ol.op<f64, (9, 9, 3, 1) -> (1, 1, 1)>
    %simd_70 = ol.simd 2, %tensor : !ol.op<f64, (18, 18) -> 6>
    %simd_71 = ol.simd 2, %compose : !ol.op<f64, 6 -> 18>
    %simd_72 = ol.simd 2, %tensor_8 : !ol.op<f64, 9 -> 18>
    %cartesian_73 = ol.cartesian %simd_71<6 -> 18>, %simd_72<9 -> 18> : !ol.op<f64, (6, 9) -> (18, 18)>
    %compose_74 = ol.compose %simd_70<(18, 18) -> 6>, %cartesian_73<(6, 9) -> (18, 18)> : !ol.op<f64, (6, 9) -> 6>
    %derived_75 = ol.derived %compose_74 from %mmm by time <mmm_tiles<2, 3>> : !ol.op<f64, (6, 9) -> 6>
    %cartesian_76 = ol.cartesian %cartesian_69<(9, 9, 3, 1) -> (1, 1, 1)>, %derived_75<(6, 9) -> 6> : !ol.op<f64, (9, 9, 3, 1, 6, 9) -> (1, 1, 1, 6)>
    %simd_77 = ol.simd 2, %map_9 : !ol.op<f64, (1, 1) -> 1>
    %simd_78 = ol.simd 2, %fold_10 : !ol.op<f64, (3, 3) -> 1>
    %simd_79 = ol.simd 2, %window_12 : !ol.op<f64, 1 -> 3>
    %cartesian_80 = ol.cartesian %I_11<3>, %simd_79<1 -> 3> : !ol.op<f64, (3, 1) -> (3, 3)>
    %compose_81 = ol.compose %simd_78<(3, 3) -> 1>, %cartesian_80<(3, 1) -> (3, 3)> : !ol.op<f64, (3, 1) -> 1>
    %cartesian_82 = ol.cartesian %compose_81<(3, 1) -> 1>, %I_13<1> : !ol.op<f64, (3, 1, 1) -> (1, 1)>
    %simd_83 = ol.simd 2, %route_14 : !ol.op<f64, (3, 1) -> (3, 1, 1)>
    %simd_84 = ol.simd 2, %map_16 : !ol.op<f64, 1 -> 1>
    %simd_85 = ol.simd 2, %fold_17 : !ol.op<f64, 3 -> 1>
    %compose_86 = ol.compose %simd_84<1>, %simd_85 : !ol.op<f64, 3 -> 1>
    %cartesian_87 = ol.cartesian %I_15<3>, %compose_86<3 -> 1> : !ol.op<f64, (3, 3) -> (3, 1)>
    %simd_88 = ol.simd 2, %route_18 : !ol.op<f64, 3 -> (3, 3)>
    %compose_89 = ol.compose %simd_77<(1, 1) -> 1>, %cartesian_82<(3, 1, 1) -> (1, 1)>, %simd_83<(3, 1) -> (3, 1, 1)>, %cartesian_87<(3, 3) -> (3, 1)>, %simd_88<3 -> (3, 3)> : !ol.op<f64, 3 -> 1>
    %derived_90 = ol.derived %compose_89 from %z_test by time <z_test_passes> : !ol.op<f64, 3 -> 1>
    %cartesian_91 = ol.cartesian %cartesian_76<(9, 9, 3, 1, 6, 9) -> (1, 1, 1, 6)>, %derived_90<3 -> 1> : !ol.op<f64, (9, 9, 3, 1, 6, 9, 3) -> (1, 1, 1, 6, 1)>
    %simd_92 = ol.simd 2, %fold_19 : !ol.op<f64, 1 -> 1>
    %simd_93 = ol.simd 2, %map_20 : !ol.op<f64, (1, 1) -> 1>
    %simd_94 = ol.simd 2, %bind : !ol.op<f64, 1 -> (1, 1)>
    %simd_95 = ol.simd 2, %fold_21 : !ol.op<f64, (2, 2) -> 1>
    %simd_96 = ol.simd 2, %bind_22 : !ol.op<f64, 2 -> (2, 2)>
    %compose_97 = ol.compose %simd_92<1>, %simd_93<(1, 1) -> 1>, %simd_94<1 -> (1, 1)>, %simd_95<(2, 2) -> 1>, %simd_96<2 -> (2, 2)> : !ol.op<f64, 2 -> 1>
    %derived_98 = ol.derived %compose_97 from %inside by time <inside_faces(mmm_dot)> : !ol.op<f64, 2 -> 1>
    %cartesian_99 = ol.cartesian %cartesian_91<(9, 9, 3, 1, 6, 9, 3) -> (1, 1, 1, 6, 1)>, %derived_98<2 -> 1> : !ol.op<f64, (9, 9, 3, 1, 6, 9, 3, 2) -> (1, 1, 1, 6, 1, 1)>
    %simd_100 = ol.simd 2, %fold_23 : !ol.op<f64, 3 -> 3>
    %cartesian_101 = ol.cartesian %cartesian_99<(9, 9, 3, 1, 6, 9, 3, 2) -> (1, 1, 1, 6, 1, 1)>, %simd_100<3> : !ol.op<f64, (9, 9, 3, 1, 6, 9, 3, 2, 3) -> (1, 1, 1, 6, 1, 1, 3)>
    %0:7 = ol.apply %cartesian_101(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5, %arg6, %arg7, %arg8) : (tensor<9xf64>, tensor<9xf64>, tensor<3xf64>, tensor<1xf64>, tensor<6xf64>, tensor<9xf64>, tensor<3xf64>, tensor<2xf64>, tensor<3xf64>) -> (tensor<1xf64>, tensor<1xf64>, tensor<1xf64>, tensor<6xf64>, tensor<1xf64>, tensor<1xf64>, tensor<3xf64>)
    return %0#0, %0#1, %0#2, %0#3, %0#4, %0#5, %0#6 : tensor<1xf64>, tensor<1xf64>, tensor<1xf64>, tensor<6xf64>, tensor<1xf64>, tensor<1xf64>, tensor<3xf64>
  }
}
